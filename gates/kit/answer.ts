import type { EventName } from "../../core/host/event.ts";
import type { Result } from "./gate.ts";
import type { Ruling } from "./rulings.ts";

/** Past this, the client shows the model only a short preview. */
const CONTEXT_LIMIT = 10_000;

/** At Stop, context would make the model answer again, and the other events take none. */
const TAKES_CONTEXT = new Set<EventName>(
  ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "SubagentStart"],
);

export interface Reply {
  rulings: Ruling[];
  contexts: NonNullable<Result["context"]>;
  notices: string[];
}

function reasons(rulings: readonly Ruling[], wanted: Ruling["action"]): string {
  const given = rulings.filter(({ action }) => action === wanted);
  return given.map(({ gate, objection: { reason, milder } }) =>
    `trimwrit ${gate}: ${milder && given.length > 1 ? reason.replace(` ${milder}`, "") : reason}`
  ).join("\n\n");
}

/** Whole texts by priority while they fit. One that does not is left out, and the user is told. */
function fit(contexts: Reply["contexts"]): { text: string; dropped: number } {
  let text = "";
  let dropped = 0;
  for (const context of contexts.filter(({ text }) => text).sort((a, b) => b.priority - a.priority)) {
    const longer = text ? `${text}\n\n${context.text}` : context.text;
    if (longer.length <= CONTEXT_LIMIT) text = longer;
    else dropped += context.text.length;
  }
  return { text, dropped };
}

/** The one answer to the client, or null for silence. It never says "allow", which would skip the user's own prompt. */
export function answerFor(event: EventName | null, { rulings, contexts, notices }: Reply): object | null {
  const refusal = reasons(rulings, "refused");
  const question = reasons(rulings, "asked");
  const context = fit(event && TAKES_CONTEXT.has(event) ? contexts : []);
  const specific = {
    ...event === "PreToolUse" && (refusal || question) &&
      { permissionDecision: refusal ? "deny" : "ask", permissionDecisionReason: refusal || question },
    ...context.text && { additionalContext: context.text },
  };
  const shown = [
    ...new Set(notices),
    ...context.dropped > 0
      ? [`trimwrit: ${context.dropped} characters of context did not fit, and were left out.`]
      : [],
  ];
  const answer = {
    ...refusal && event !== "PreToolUse" && { decision: "block", reason: refusal },
    ...Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: event, ...specific } },
    ...shown.length > 0 && { systemMessage: shown.join("\n") },
  };
  return Object.keys(answer).length > 0 ? answer : null;
}
