import { cachedGuards } from "../../core/deliver/guard/cache.ts";
import type { InForce } from "../../core/deliver/guard/in_force.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import type { Told } from "./judge.ts";

const replayed = new Map<string, InForce>();

/** A backtest writes nothing, not even a cache, and asks about each folder many times. */
async function guardsForReplay(dir: string): Promise<InForce> {
  if (!replayed.has(dir)) replayed.set(dir, (await import("../../core/deliver/guard/in_force.ts")).guardsInForce(dir));
  return replayed.get(dir)!;
}

export default async function check(event: HookEvent, context: GateContext<unknown, Told>): Promise<Result<Told>> {
  const inForce = await (context.live ? cachedGuards : guardsForReplay)(context.projectDir);
  if (inForce.guards.length === 0 && inForce.faults.length === 0) return {};
  return (await import("./judge.ts")).judgeCall(inForce, event, context);
}
