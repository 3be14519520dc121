import * as v from "valibot";
import { type Damage, readJsonl } from "../../core/base/store/jsonl.ts";

const text = v.optional(v.string(), "");

/** Rows of 0.x have only the first five keys. */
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
