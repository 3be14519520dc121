import type { PerArm, Rate } from "../../core/measure/counts.ts";
import { type Plan, type Verdict, VERDICTS } from "../../core/measure/plan.ts";

/** The expected number of runs, and the chance of each verdict. */
export type Odds = Record<Verdict | "runs", number>;

interface State {
  rates: PerArm<Rate>;
  chance: number;
}

function keyOf(rates: PerArm<Rate>): string {
  return `${rates.with.passes} ${rates.with.measured} ${rates.without.passes}`;
}

/** What a plan does for two true pass rates. Exact: it follows every path, merging those that reach the same counts. */
export function planOdds(plan: Plan, truth: PerArm<number>): Odds {
  const odds = Object.fromEntries([...VERDICTS, "runs"].map((name) => [name, 0])) as Odds;
  const none = { passes: 0, measured: 0 };
  const byRuns: Map<string, State>[] = [new Map([["", { rates: { with: none, without: none }, chance: 1 }]])];
  for (const [made, states] of byRuns.entries()) {
    for (const state of states?.values() ?? []) {
      const verdict = plan.verdict(state.rates);
      const arms = verdict === "undecided" ? plan.next(state.rates) : [];
      odds.runs += state.chance * arms.length;
      if (arms.length === 0) {
        odds[verdict] += state.chance;
        continue;
      }
      const outcomes = arms.reduce((sofar, arm) =>
        sofar.flatMap(({ rates, chance }) =>
          [0, 1].map((pass): State => ({
            rates: { ...rates, [arm]: { passes: rates[arm].passes + pass, measured: rates[arm].measured + 1 } },
            chance: chance * (pass ? truth[arm] : 1 - truth[arm]),
          }))
        ), [state]);
      const later = byRuns[made + arms.length] ??= new Map();
      for (const { rates, chance } of outcomes.filter((outcome) => outcome.chance > 0)) {
        later.set(keyOf(rates), { rates, chance: chance + (later.get(keyOf(rates))?.chance ?? 0) });
      }
    }
  }
  return odds;
}
