// The part of a review that rests on the runs of tasks.
import { placeUnit } from "../../rules/units/units.ts";
import { failureBound } from "../posterior.ts";
import type { TaskEvidence } from "../tasks/evidence.ts";
import type { UnitVerdict } from "../tasks/verdicts.ts";
import { countsOf } from "../counts.ts";
import { MEANING } from "./measured.ts";
import type { Finding } from "./orphans.ts";

/** Null for a verdict that says nothing against the unit. */
export function findingOn(evidence: TaskEvidence, found: UnitVerdict): Finding | null {
  const { unit, unit: { rule }, verdict, kept, why } = found;
  if (!rule || verdict === "keep" || verdict === "undecided") return null;
  const { passes, measured } = countsOf(found);
  const tasks = evidence.checksOf(unit.id).map(({ task }) => task);
  const mode = tasks.some(({ workspace }) => workspace) ? evidence.mode : "prompt";
  const counts = `${passes.with}/${measured.with} with, ${passes.without}/${measured.without} without`;
  const names = tasks.map(({ name }) => name);
  const bound = Number(failureBound(found.without).toFixed(4));
  return {
    kind: verdict,
    placed: placeUnit({ ...unit, rule }),
    case: names[0]!,
    detail: `tasks ${names.join(", ")}: ${counts} on ${evidence.model}${
      mode === "no-shell" ? ", with no shell" : ""
    }. ${verdict === "inert" ? `Its checks pass without it, and ${why}.` : MEANING[verdict].replace("case", "task")}`,
    numbers: { verdict, passes, measured, failure_rate_bound: bound, tasks: names, model: evidence.model, mode },
    kept: verdict === "inert" ? kept : `${verdict} calls for a rewrite`,
  };
}
