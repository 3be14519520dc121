// What `rule guard` shows about a guard: how it would have done.
import { Refusal } from "../../core/base/errors.ts";
import type { LoadedGuard } from "../../core/deliver/guard/in_force.ts";
import { type Backtest, backtest } from "../kit/backtest/backtest.ts";
import type { Check } from "../kit/gate.ts";
import gate from "./gate.ts";
import { judgeCall, type ShownFaults } from "./judge.ts";

/** Replays the sessions in the rule's scope through this one guard, stored or not. */
export function backtestGuard(loaded: LoadedGuard, since: Date): Promise<Backtest> {
  let fault: string | undefined;
  const check: Check<unknown, ShownFaults> = async (event, context) => {
    // A guard that cannot run has passed nothing, and trying it again may cost seconds a call.
    const result = fault ? {} : await judgeCall({ guards: [loaded], faults: [] }, event, context);
    fault ??= result.notice;
    if (fault) throw new Refusal(fault);
    return result;
  };
  const alone = { ...gate, load: () => Promise.resolve({ default: check }) };
  return backtest([alone], { since, project: loaded.base ?? undefined });
}
