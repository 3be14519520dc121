import { cachedGuards } from "../../core/deliver/guard/cache.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import type { ShownFaults } from "./judge.ts";
import { memoized } from "../../core/base/memo.ts";

/** A backtest writes nothing, not even a cache, and asks about each folder many times. */
const guardsForReplay = memoized(async (dir: string) =>
  (await import("../../core/deliver/guard/in_force.ts")).guardsInForce(dir)
);

export default async function check(
  event: HookEvent,
  context: GateContext<unknown, ShownFaults>,
): Promise<Result<ShownFaults>> {
  const inForce = await (context.live ? cachedGuards : guardsForReplay)(context.projectDir);
  if (inForce.guards.length === 0 && inForce.faults.length === 0) return {};
  return (await import("./judge.ts")).judgeCall(inForce, event, context);
}
