import { count } from "../../core/base/text.ts";
import { type Composed, type Item, ruleSection, type Section } from "../../core/deliver/context/compose.ts";
import { type Showing, shownLogPath } from "../../core/deliver/context/shown_log.ts";
import { projectOf } from "../../core/base/git/project.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { RuleIndex } from "../../core/deliver/retrieval/rules.ts";
import { WORK_GATE, type WorkState } from "../../core/work/state.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import type { Config } from "./gate.ts";

export interface State {
  /** The id of every rule that the conversation was given. It outlasts a compaction. */
  shown: string[];
  /** The keys of what is still in the model's context, by subagent. "" is the main conversation. */
  seen: Record<string, string[]>;
  /** Set once the briefing has been given, or there was none. */
  briefed?: true;
}

export type Context = GateContext<Config, State>;

/** Above every other gate's, so that the dispatcher drops nothing that is recorded as shown. */
const PRIORITY = 100;
const MOST_NAMED = 10;

export function seenBy({ agentId }: HookEvent, context: Context): Set<string> {
  return new Set(context.state()?.seen[agentId]);
}

export async function floorSection(rules: RuleIndex): Promise<Section> {
  return ruleSection("Rules that always apply. Follow them:", await rules.floor());
}

export async function guidanceSection(rules: RuleIndex, context: Context): Promise<Section> {
  const { mode, phase } = (context.stateOf(WORK_GATE) ?? {}) as WorkState;
  const heading = `How to go about ${mode} mode${phase ? `, in the ${phase} phase` : ""}:`;
  return ruleSection(heading, mode ? await rules.forWork(mode, phase) : []);
}

/** Tells the user which of the rules that it must have the model has not got. */
export function overflow(left: readonly Item[], next = "prompt"): string[] {
  if (left.length === 0) return [];
  const names = left.slice(0, MOST_NAMED).map(({ rule }) => rule?.id).join(", ") +
    (left.length > MOST_NAMED ? ", ..." : "");
  return [
    `trimwrit: ${count(left.length, "rule")} did not fit into this conversation (${names}), and the next ${next} ` +
    "tries again. Make room with trimwrit rule approve, defer or retire.",
  ];
}

function union(first: readonly string[] = [], second: readonly string[]): string[] {
  return [...new Set([...first, ...second])];
}

/** Gives the text to the model, and records what it held. `prepare` changes the state first. */
export function deliver(
  { agentId, sessionId }: HookEvent,
  { projectDir, now }: Context,
  { text, given }: Pick<Composed, "text" | "given">,
  { notices = [], prepare }: { notices?: string[]; prepare?(state: State): State } = {},
): Result<State> {
  const rules = given.flatMap(({ rule }) => rule ?? []);
  const result: Result<State> = {};
  if (text) result.context = [{ text, priority: PRIORITY }];
  if (notices.length > 0) result.notice = notices.join("\n");
  if (rules.length > 0) {
    const project = projectOf(projectDir).id;
    const row: Showing = { at: now.toISOString(), session: sessionId, project, rules: rules.map(({ uid }) => uid) };
    result.effects = [{ kind: "append", path: shownLogPath(), text: `${JSON.stringify(row)}\n` }];
  }
  if (given.length === 0 && !prepare) return result;
  result.update = (stored = { shown: [], seen: {} }) => {
    const state = prepare?.(stored) ?? stored;
    return {
      ...state,
      shown: union(state.shown, rules.map(({ id }) => id)),
      seen: { ...state.seen, [agentId]: union(state.seen[agentId], given.map(({ key }) => key)) },
    };
  };
  return result;
}
