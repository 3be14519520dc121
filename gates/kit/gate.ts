import { Refusal } from "../../core/base/errors.ts";
import { getOrMake } from "../../core/base/memo.ts";
import { type EventName, type HookEvent, type Interests, isWanted } from "../../core/host/event.ts";
import { analyseCall, type CallAnalysis } from "../../core/host/tool_call.ts";
import type { Turn } from "../../core/host/transcript/turn.ts";
import type { Trustable } from "../../core/base/trust.ts";
import type { Settings } from "./settings.ts";

/** What a gate may look at besides the event. Whatever costs time is read when asked for, once for all gates. */
export interface GateContext<Config = unknown, State = unknown> {
  config: Config;
  /** The host's project folder, else the event's directory. */
  projectDir: string;
  now: Date;
  /** False in a backtest, where a gate must start no program that has an effect. */
  live: boolean;
  /** The hook's environment. Empty in a backtest. */
  env(name: string): string | undefined;
  /** What this gate has stored for this session through `update`. */
  state(): State | undefined;
  /** What another gate has stored for this session. */
  stateOf(gate: string): unknown;
  /** The final message at Stop. It reads the transcript only when the payload has none. */
  message(): Promise<string>;
  /** Reads the transcript's tail. At Stop it first waits briefly for the transcript to catch up. */
  turn(): Promise<Turn>;
  /** The commands that the call would run and the files that it would write, whatever its tool. */
  analysis(): Promise<CallAnalysis>;
}

/** Something to be done, which only the live dispatcher does. */
export type Effect =
  | { kind: "append"; path: string; text: string }
  /** Starts a program that outlives the hook. */
  | { kind: "spawn"; argv: string[]; cwd?: string; stdin?: string }
  /** Runs one of this gate's tasks: in the hook, or in a process that outlives it. */
  | { kind: "task"; name: string; args: string[]; detached: boolean };

export interface Objection {
  /** What it saw and a way forward. The dispatcher puts the gate's name in front. */
  reason: string;
  /** The part of `reason` that offers a milder form of the action. It is left out when another gate refuses too. */
  milder?: string;
  /** The `reason_class` of the refusal log. */
  class: string;
  /** The `door` of the refusal log, when it is not the gate's name. */
  door?: string;
  /** The rule that it enforces, when there is one. */
  rule?: string;
  /** It objects only because what it had to look at is not there. A backtest counts that as not judged. */
  blind?: boolean;
}

/** What a check returns. An empty one is a pass. */
export interface Result<State = unknown> {
  refuse?: Objection;
  /** Before a tool call only: leaves the decision to the user. */
  ask?: Objection;
  /** Text for the model. All gates share 10,000 characters, and the highest priority is served first. */
  context?: { text: string; priority: number }[];
  /** Shown to the user only. */
  notice?: string;
  /** Changes the gate's state for this session. It is applied under a lock to the newest state, so it must be pure. */
  update?(state: State | undefined): State | undefined;
  effects?: Effect[];
}

export type Check<Config = unknown, State = unknown> = (
  event: HookEvent,
  context: GateContext<Config, State>,
) => Result<State> | Promise<Result<State>>;

/** Work of a gate's outside any event, run as `trimwrit task GATE NAME [ARG...]`. Returns the exit code. */
export type GateTask<Config = unknown> = (
  call: { args: string[]; config: Config; projectDir: string; say(line: string): void },
) => number | void | Promise<number | void>;

/** A gate: data, from which settings entries, plugins and the list are made, and a check that loads when needed. */
export interface Gate<Config = Record<string, unknown>, State = unknown> {
  name: string;
  /** One line, with no full stop. */
  summary: string;
  events: Interests;
  settings: Settings;
  /** When the dispatcher gives up on it. Default 8. */
  timeoutSeconds?: number;
  /** Set when nearly everyone would keep it on, as its figures on real conversations show. */
  recommended?: true;
  /** Set when it never refuses. */
  passive?: true;
  /** Its events at which it only counts, so that the client need not wait. A count may be late, or lost at exit. */
  onlyCounts?: Interests;
  /** Set when its answer depends on files or repositories, which a backtest can only see as they are today. */
  readsDisk?: true;
  /** Set when it can judge nothing without the session's folder, which may be gone by the time of a backtest. */
  needsFolder?: true;
  /** When a config file cannot be read at all it runs without, where other gates count as crashed. */
  toleratesBadConfig?: true;
  /** Whether this event is refused when the gate crashes, times out or has a broken config. */
  failsClosed?(event: HookEvent, config: Config): boolean;
  /**
   * A cheap test that saves loading the check. It may be false only when the check would return an empty result, with
   * any config: when in doubt, true.
   */
  concerns?(event: HookEvent, context: GateContext<Config, State>): boolean | Promise<boolean>;
  /** The project's files that this gate would run, for `trust`. */
  trustables?(projectDir: string): Promise<Trustable[]>;
  /** A task with no summary is internal. */
  tasks?: Record<string, { summary?: string; load(): Promise<{ default: GateTask<never> }> }>;
  /** Imports a module whose default export is a `Check`. */
  load(): Promise<{ default: (event: HookEvent, context: never) => unknown }>;
}

export const DEFAULT_TIMEOUT_SECONDS = 8;

/** A Stop gate blocks so many times in a row. The client's own cap starts over at every tool call. */
export const CHAIN_CAP = 3;

export function handles({ events }: Pick<Gate, "events">, event: HookEvent): boolean {
  return isWanted(events, event);
}

const analyses = new WeakMap<HookEvent, Promise<CallAnalysis>>();

/** The event's call is analysed once, however many gates ask. */
export function analysisOf(event: HookEvent): GateContext["analysis"] {
  return () => getOrMake(analyses, event, () => analyseCall(event.call, event.cwd));
}

/** The gate's answer to an event that it handles. */
export async function answerOf(
  gate: Gate,
  event: HookEvent,
  context: GateContext<Record<string, unknown>>,
): Promise<Result> {
  // A gate that names kinds of tool relies on what such a call holds.
  if (event.call.fault && gate.events[event.name as EventName]?.length) throw new Refusal(event.call.fault);
  if (gate.concerns && !await gate.concerns(event, context)) return {};
  return ((await gate.load()).default as Check)(event, context);
}
