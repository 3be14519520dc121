import * as v from "valibot";
import { type Damage, readJsonl } from "../../core/base/store/jsonl.ts";
import { compareText } from "../../core/base/text.ts";
import { projectOf } from "../../core/base/git/project.ts";
import { isInside } from "../../core/base/store/paths.ts";
import type { Root } from "../../core/base/store/root.ts";

type Counts = [name: string, count: number][];

/** Counts alone: a refusal's reason can quote a command from any project. */
export interface GateCounts {
  kind: "gate";
  name: string;
  /** The actions that it stopped, on this machine and in this project. */
  refused: number;
  here: number;
  actions: Counts;
  reasons: Counts;
}

function countBy(rows: readonly RefusalRow[], key: (row: RefusalRow) => string): Counts {
  return [...Map.groupBy(rows, key)].map(([name, { length }]): Counts[0] => [name, length]).sort((a, b) => b[1] - a[1]);
}

/** Each gate that the rows name, the busiest first. */
export function countByGate(root: Root, log: readonly RefusalRow[]): GateCounts[] {
  const folders = [root.dir, projectOf(root.dir).dir];
  return [...Map.groupBy(log, ({ gate, door }) => gate || door)]
    .map(([name, rows]): GateCounts => {
      const refused = rows.filter(({ action }) => action === "refused");
      return {
        kind: "gate",
        name,
        refused: refused.length,
        here: refused.filter(({ project }) => project && folders.some((folder) => isInside(folder, project))).length,
        actions: countBy(rows, ({ action }) => action),
        reasons: countBy(rows, ({ reason_class }) => reason_class || "unknown"),
      };
    }).sort((a, b) => b.refused - a.refused || compareText(a.name, b.name));
}

const text = v.optional(v.string(), "");

/** Older rows have only the first five keys. */
const RefusalRow = v.object({
  at: v.string(),
  door: v.string(),
  event: text,
  reason_class: text,
  session: text,
  uid: text,
  gate: text,
  action: v.optional(v.string(), "refused"),
  took_effect: v.nullish(v.boolean(), null),
  rule: v.nullish(v.string(), null),
  tool: text,
  project: text,
  cwd: text,
  reason: text,
});
export type RefusalRow = v.InferOutput<typeof RefusalRow>;

const Sequel = v.object({ kind: v.literal("sequel"), ref: v.string(), took_effect: v.boolean() });

/** The rows that `wanted` picks, oldest first, each with what came of it. */
export function readRefusals(
  path: string,
  onDamage: (damage: Damage) => void,
  wanted: (row: RefusalRow) => boolean = () => true,
): RefusalRow[] {
  const rows = new Map<string | number, RefusalRow>();
  for (const row of readJsonl(path, v.union([Sequel, RefusalRow], "not a refusal"), onDamage)) {
    if (!("ref" in row)) {
      if (wanted(row)) rows.set(row.uid || rows.size, row);
    } else if (rows.has(row.ref)) rows.get(row.ref)!.took_effect = row.took_effect;
  }
  return [...rows.values()];
}
