import { join } from "@std/path";
import { messageOf } from "../../core/base/errors.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { SessionStore } from "../../core/base/store/session.ts";
import { stateDir } from "../../core/base/store/paths.ts";
import type { GateConfig, Resolved } from "./config.ts";
import { analysisOf, answerOf, DEFAULT_TIMEOUT_SECONDS, type Gate, type GateContext, type Result } from "./gate.ts";
import { defaultsOf } from "./settings.ts";
import { memoized } from "../../core/base/memo.ts";
import type { Turn } from "../../core/host/transcript/turn.ts";

/** What came of one gate for one event. */
export interface Outcome {
  gate: Gate;
  config: Resolved;
  result: Result;
  /** The mistake in the config for which it refuses without a look. */
  mistake?: string;
  /** Why the gate could not give its own answer. */
  breakdown: { outcome: "crash" | "timeout"; detail: string } | null;
}

/** The part of a context that all the gates of one event share. */
export type SharedContext = Omit<GateContext, "config" | "state">;

export function sharedContext(event: HookEvent, store: SessionStore): SharedContext {
  const awaited = event.name === "stop" && event.lastMessage.trim() ? event.lastMessage : undefined;
  const turn = memoized<void, Promise<Turn>>(async () =>
    (await import("../../core/host/transcript/tail.ts")).readTurn(event.transcriptPath, awaited)
  );
  return {
    projectDir: event.host.projectDir || event.cwd,
    now: new Date(),
    live: true,
    env: (name) => Deno.env.get(name),
    stateOf: (gate) => store.read(gate),
    message: async () => event.lastMessage.trim() ? event.lastMessage : (await turn()).message,
    turn,
    analysis: analysisOf(event),
  };
}

/** Exists while the gate's last run was a crash. With no name, the folder of all of them. */
export function crashMarker(gate = ""): string {
  return join(stateDir(), "crashed", gate);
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
export async function runGate(
  gate: Gate,
  event: HookEvent,
  files: GateConfig,
  shared: SharedContext,
): Promise<Outcome> {
  const config = await files.resolve(gate).catch((error): Resolved => (
    { values: defaultsOf(gate), sources: new Map(), faults: [messageOf(error)], withheld: [] }
  ));
  const mistake = files.unreadable ?? config.faults[0];
  const closed = mistake ? failClosed(gate, event, config, mistake, "config_error") : {};
  if (files.fatal && !gate.toleratesBadConfig) {
    return { gate, config, result: closed, breakdown: { outcome: "crash", detail: files.fatal } };
  }
  if (closed.refuse) return { gate, config, result: closed, mistake, breakdown: null };
  try {
    const context = { ...shared, config: config.values, state: () => shared.stateOf(gate.name) };
    return { gate, config, result: await checkInTime(gate, event, context), breakdown: null };
  } catch (error) {
    const breakdown = { outcome: error instanceof Timeout ? "timeout" : "crash", detail: messageOf(error) } as const;
    return { gate, config, result: failClosed(gate, event, config, breakdown.detail, "door_crash"), breakdown };
  }
}
