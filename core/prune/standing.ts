// Whether a stored verdict still speaks for the rule and the case as they are today.
import { loadCase } from "../cases/case.ts";
import type { CaseFolder } from "../cases/discover.ts";
import { ratesOf } from "../measure/counts.ts";
import { fixedVerdict } from "../measure/fixed_plan.ts";
import { armKeys } from "../measure/keys.ts";
import { loadConditions, type Summary } from "../measure/latest.ts";
import { ablatedFor, type Targets } from "../measure/trial.ts";
import type { Placed } from "../rules/rule_files.ts";

const AGAIN = "run trimwrit run --decide";

/**
 * Why this summary cannot delete the rule, or null when it can. `readTargets` gives today's text of the files that
 * were measured.
 */
export function objection(
  placed: Placed,
  folder: CaseFolder,
  summary: Summary,
  readTargets: (names: string[]) => Targets,
): string | null {
  const { verdict, keys, conditions, passes, measured, margin } = summary;
  if (verdict === undefined) return `measured with a fixed run count; ${AGAIN}`;
  if (!keys || !conditions || !passes || !measured || margin === undefined) {
    return `measured by trimwrit 0.x, whose arms were not isolated; ${AGAIN}`;
  }
  if (fixedVerdict(ratesOf({ passes, measured }), margin) !== "inert") {
    return `the counts of case ${folder.name} do not bear out its verdict; ${AGAIN} again`;
  }
  if (!conditions.isolated) return `measured with --no-isolation, where the rule can reach both arms; ${AGAIN}`;
  if (!conditions.targets.includes(placed.file.name)) {
    return `${placed.file.name} was not among the measured targets; ${AGAIN} --target ${placed.file.name}`;
  }
  const ablated = ablatedFor(readTargets(conditions.targets), folder.name, conditions.ablate);
  const today = armKeys(loadCase(folder), ablated, loadConditions(conditions));
  if (today.without !== keys.without) {
    return `case ${folder.name}, or which rules cite it, changed since it was measured; ${AGAIN} again`;
  }
  return today.with === keys.with ? null : `the rule file changed since it was measured; ${AGAIN} again`;
}
