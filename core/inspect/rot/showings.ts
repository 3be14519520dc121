import * as v from "valibot";
import { type Showing, shownLogPath } from "../../deliver/context/shown_log.ts";
import { type Damage, readJsonl } from "../../base/store/jsonl.ts";

const SHOWING: v.GenericSchema<Showing> = v.object({
  at: v.string(),
  session: v.string(),
  project: v.string(),
  rules: v.array(v.string()),
});

/** How often the `context` gate gave each rule since `start`, by uid: in the project with this id, and in any. */
export function countShowings(
  project: string,
  start: number,
  onDamage: (damage: Damage) => void,
): Map<string, { here: number; anywhere: number }> {
  const counts = new Map<string, { here: number; anywhere: number }>();
  for (const row of readJsonl(shownLogPath(), SHOWING, onDamage)) {
    if (Date.parse(row.at) < start) continue;
    for (const uid of row.rules) {
      const { here = 0, anywhere = 0 } = counts.get(uid) ?? {};
      counts.set(uid, { here: here + Number(row.project === project), anywhere: anywhere + 1 });
    }
  }
  return counts;
}
