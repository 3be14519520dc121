// What `rule guard` shows about a guard: how it would have done, and whether anything will run it.
import type { Armed } from "../../core/guard/in_force.ts";
import { type Backtest, backtest } from "../backtest/backtest.ts";
import type { Check } from "../kit/gate.ts";
import { installedEnforcers } from "../rule-gate/installed.ts";
import gate from "./gate.ts";
import { judgeCall, type Told } from "./judge.ts";

/** Replays the sessions in the rule's scope through this one guard, stored or not. */
export function backtestGuard(armed: Armed, since: Date): Promise<Backtest> {
  const check: Check<unknown, Told> = (event, context) => judgeCall({ guards: [armed], faults: [] }, event, context);
  const alone = { ...gate, load: () => Promise.resolve({ default: check }) };
  return backtest([alone], { since, project: armed.base ?? undefined });
}

/** Whether a settings file that applies in the project runs the gate, or switches its plugin on. */
export function isGateInstalled(projectDir: string): boolean {
  return installedEnforcers(projectDir).has(gate.name);
}
