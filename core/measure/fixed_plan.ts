import { type Arm, ARMS, type PerArm, type Rate } from "./counts.ts";
import { effectVerdict, isReliable, type Limits, type Plan, type Verdict } from "./plan.ts";
import { pEquivalent } from "./posterior.ts";

const EQUIVALENT = 0.975;

export const DEFAULT_BATCH = 3;

function fixedVerdict(rates: PerArm<Rate>, margin: number): Verdict {
  if (ARMS.some((arm) => rates[arm].measured === 0)) return "undecided";
  const effect = effectVerdict(rates);
  if (effect) return effect;
  if (pEquivalent(rates, margin) < EQUIVALENT) return "undecided";
  return isReliable(rates.without) ? "inert" : "inert-fail";
}

/** Runs both arms a batch at a time, until the counts decide or reach the cap. */
export function fixedPlan(limits: Limits, batch: number = DEFAULT_BATCH): Plan {
  return {
    name: "fixed",
    ...limits,
    verdict: (rates) => fixedVerdict(rates, limits.margin),
    next: (rates) =>
      ARMS.flatMap((arm): Arm[] => {
        const { measured } = rates[arm];
        const other = rates[arm === "with" ? "without" : "with"].measured;
        // Rewording a rule keeps its `without` runs, so an arm that is a batch ahead waits for the other.
        const size = measured >= other + batch ? 0 : Math.min(batch, limits.maxRuns - measured);
        return Array(Math.max(0, size)).fill(arm);
      }),
  };
}
