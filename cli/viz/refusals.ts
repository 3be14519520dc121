import { compareText } from "../../core/base/text.ts";
import { projectOf } from "../../core/git/project.ts";
import type { Damage } from "../../core/store/jsonl.ts";
import { isInside } from "../../core/store/paths.ts";
import type { Root } from "../../core/store/root.ts";
import { readConfig, TRACE } from "../../gates/kit/config.ts";
import { logPaths } from "../../gates/kit/log_paths.ts";
import { readRefusals, type RefusalRow } from "../../gates/kit/refusal_log.ts";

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

/** Each gate in the refusal log, the busiest first. */
export async function countRefusals(root: Root, onDamage: (damage: Damage) => void): Promise<GateCounts[]> {
  const path = logPaths((await (await readConfig(root.dir, root.dir)).resolve(TRACE)).values).refusals;
  const folders = [root.dir, projectOf(root.dir).dir];
  return [...Map.groupBy(readRefusals(path, onDamage), ({ gate, door }) => gate || door)]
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
