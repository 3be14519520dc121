import { getOrMake } from "../base/memo.ts";
import { type Arm, ARMS, type PerArm, perArm, type Rate } from "./counts.ts";
import { FIRST_LOOK, type Limits, lineCrossed, type Plan } from "./plan.ts";
import { type Advice, solvePolicy } from "./policy.ts";

/** The policy's size grows with the fourth power of its cap. Only `persist` takes an arm further than this. */
const FURTHEST = 50;

const policies = new Map<string, (rates: PerArm<Rate>) => Advice>();

function advise(rates: PerArm<Rate>, { maxRuns, margin }: Limits): Advice {
  const cap = Math.min(maxRuns, FURTHEST);
  const policy = getOrMake(policies, `${cap} ${margin}`, () => solvePolicy(cap, margin));
  // An arm past the cap is not run again, and stands in the table with the same pass rate at the cap.
  return policy(perArm((arm) => {
    const { passes, measured } = rates[arm];
    return measured <= cap ? rates[arm] : { passes: Math.round(passes * cap / measured), measured: cap };
  }));
}

/** Chooses each run by what it can still decide. With `persist` it goes on to the cap where it would give up. */
export function adaptivePlan(limits: Limits, persist: boolean = false): Plan {
  const { margin, maxRuns } = limits;
  return {
    name: "adaptive",
    ...limits,
    verdict(rates) {
      const verdict = lineCrossed(rates, margin);
      // A lucky start crosses the line for deletion too often, so the policy may ask for more runs past it.
      return verdict.startsWith("inert") && advise(rates, limits).arm !== null ? "undecided" : verdict;
    },
    next(rates) {
      const missing = (arm: Arm): number => Math.max(0, Math.min(FIRST_LOOK, maxRuns) - rates[arm].measured);
      const firstLook = ARMS.flatMap((arm): Arm[] => Array(missing(arm)).fill(arm));
      if (firstLook.length > 0) return firstLook;
      const { arm } = advise(rates, limits);
      if (arm !== null) return [arm];
      const behind = rates.with.measured <= rates.without.measured ? "with" : "without";
      return persist && rates[behind].measured < maxRuns ? [behind] : [];
    },
    outlook: (rates) => advise(rates, limits),
  };
}
