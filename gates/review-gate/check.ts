import { count } from "../../core/base/text.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import type { Config } from "./gate.ts";
import type { Report } from "./report.ts";

export interface State {
  open: Finding[];
  /** The ids of the reviewers at work. */
  running: string[];
}

interface Finding {
  text: string;
  /** Reviewers that had started before it was found. They were not told of it, so they cannot clear it. */
  unknownTo: string[];
}

const NONE: State = { open: [], running: [] };
const MOST_SHOWN = 20;

function started(agent: string, { open, running }: State = NONE): State {
  return {
    open: open.map(({ text, unknownTo }) => ({ text, unknownTo: unknownTo.filter((id) => id !== agent) })),
    running: [...new Set([...running, agent])],
  };
}

function reported(agent: string, { critical, complete }: Report, { open, running }: State = NONE): State {
  const others = running.filter((id) => id !== agent);
  const found = new Set(critical);
  const kept = open.filter(({ text, unknownTo }) => !found.has(text) && (!complete || unknownTo.includes(agent)));
  return { open: [...kept, ...critical.map((text) => ({ text, unknownTo: others }))], running: others };
}

function listed(open: readonly Finding[]): string {
  const more = open.length > MOST_SHOWN ? [`and ${open.length - MOST_SHOWN} more`] : [];
  return [...open.slice(0, MOST_SHOWN).map(({ text }) => `- ${text}`), ...more].join("\n");
}

export default async function check(event: HookEvent, context: GateContext<Config, State>): Promise<Result<State>> {
  const { reviewers } = context.config;
  const open = context.state()?.open ?? [];
  if (event.name === "beforeTool") {
    if (open.length === 0) return {};
    if (!await (await import("./commits.ts")).mayCommit(lineOf(event.call), context)) return {};
    const reason = `This would commit with ${count(open.length, "open CRITICAL finding")}:\n${listed(open)}\n` +
      `Fix each, then have the ${reviewers.join(" or ")} agent review again. Only its report clears a finding.`;
    return { ask: { reason, class: "open_critical_finding" } };
  }

  if (!event.agentId || !reviewers.includes(event.agentType)) return {};
  if (event.name === "subagentStart") {
    const text = `Open CRITICAL findings of an earlier review. List again each that still holds:\n${listed(open)}`;
    return { update: (state) => started(event.agentId, state), context: open.length ? [{ text, priority: 100 }] : [] };
  }

  const [{ readReport }, { redact }] = await Promise.all([import("./report.ts"), import("../../core/base/redact.ts")]);
  // `context.message()` would fall back on the main agent's words.
  const report = readReport(redact(event.lastMessage));
  const notice = "trimwrit review-gate: the review gave no verdict, so the CRITICAL findings stay open.";
  return {
    update: (state) => reported(event.agentId, report, state),
    ...!report.complete && open.length > 0 && { notice },
  };
}
