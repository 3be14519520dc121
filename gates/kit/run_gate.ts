import { messageOf } from "../../core/base/errors.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { GateConfig, Resolved } from "./config.ts";
import { answerOf, DEFAULT_TIMEOUT_SECONDS, type Gate, type Result } from "./gate.ts";
import type { Surroundings } from "./live_context.ts";
import { defaultsOf } from "./settings.ts";

/** Why a gate could not give its own answer. */
interface Breakdown {
  outcome: "crash" | "timeout";
  detail: string;
}

/** What came of one gate for one event. */
export interface Outcome {
  gate: Gate;
  config: Resolved;
  result: Result;
  breakdown: Breakdown | null;
}

class Timeout extends Error {}

/** The time counts from when the check is loaded, so a call that concerns no gate pays for no timer. */
async function checkInTime(gate: Gate, event: HookEvent, context: Parameters<typeof answerOf>[2]): Promise<Result> {
  const seconds = gate.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const late = Promise.withResolvers<never>();
  const giveUp = (): void => late.reject(new Timeout(`no answer after ${seconds} s`));
  let signal: AbortSignal | undefined;
  const load: Gate["load"] = () => {
    // On Deno 2, the first `setTimeout` loads Node's timers, which takes a third as long as starting.
    signal = AbortSignal.timeout(seconds * 1000);
    signal.addEventListener("abort", giveUp);
    return gate.load();
  };
  try {
    return await Promise.race([answerOf({ ...gate, load }, event, context), late.promise]);
  } finally {
    signal?.removeEventListener("abort", giveUp);
  }
}

function failClosed(gate: Gate, event: HookEvent, config: Resolved, detail: string, kind: string): Result {
  try {
    if (!gate.failsClosed?.(event, config.values)) return {};
  } catch {
    // An input that it cannot even look at is not one that it may wave through.
  }
  const reason = `it cannot judge this call, and refuses such calls when it cannot: ${detail}. Tell the user.`;
  return { refuse: { reason, class: kind } };
}

/** Never throws, so that one gate's crash does not silence the others. A mistake in one key leaves the gate running. */
export async function runGate(gate: Gate, event: HookEvent, files: GateConfig, around: Surroundings): Promise<Outcome> {
  const config = await files.resolve(gate).catch((error): Resolved => (
    { values: defaultsOf(gate), sources: new Map(), faults: [messageOf(error)], withheld: [] }
  ));
  const mistake = files.unreadable ?? config.faults[0];
  const closed = mistake ? failClosed(gate, event, config, mistake, "config_error") : {};
  if (files.fatal && !gate.toleratesBadConfig) {
    return { gate, config, result: closed, breakdown: { outcome: "crash", detail: files.fatal } };
  }
  if (closed.refuse) return { gate, config, result: closed, breakdown: null };
  try {
    const context = { ...around, config: config.values, state: () => around.stateOf(gate.name) };
    return { gate, config, result: await checkInTime(gate, event, context), breakdown: null };
  } catch (error) {
    const breakdown = { outcome: error instanceof Timeout ? "timeout" : "crash", detail: messageOf(error) } as const;
    return { gate, config, result: failClosed(gate, event, config, breakdown.detail, "door_crash"), breakdown };
  }
}
