import type { Answer } from "../../core/host/event.ts";
import type { Result } from "./gate.ts";
import type { GateObjection } from "./objections.ts";

export interface Reply {
  objections?: GateObjection[];
  contexts?: Result["context"];
  notices: string[];
}

function reasons(objections: readonly GateObjection[], wanted: GateObjection["action"]): string {
  const given = objections.filter(({ action }) => action === wanted);
  return given.map(({ gate, objection: { reason, milder } }) =>
    `trimwrit ${gate}: ${milder && given.length > 1 ? reason.replace(` ${milder}`, "") : reason}`
  ).join("\n\n");
}

/** Whole texts by priority while they fit. One that does not is left out, and the user is told. */
function fit(contexts: NonNullable<Result["context"]>, room: number): { text: string; dropped: number } {
  let text = "";
  let dropped = 0;
  for (const context of contexts.filter(({ text }) => text).sort((a, b) => b.priority - a.priority)) {
    const longer = text ? `${text}\n\n${context.text}` : context.text;
    if (longer.length <= room) text = longer;
    else dropped += context.text.length;
  }
  return { text, dropped };
}

/** The one answer of all gates, with at most `room` characters of context. An event with no room takes none. */
export function answerFor({ objections = [], contexts = [], notices }: Reply, room: number): Answer {
  const context = fit(room > 0 ? contexts : [], room);
  const shown = [...new Set(notices)];
  if (context.dropped > 0) {
    shown.push(`trimwrit: ${context.dropped} characters of context did not fit, and were left out.`);
  }
  return {
    refusal: reasons(objections, "refused"),
    question: reasons(objections, "asked"),
    context: context.text,
    notice: shown.join("\n"),
  };
}
