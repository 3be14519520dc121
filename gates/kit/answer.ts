import type { Answer } from "../../core/host/event.ts";
import type { Result } from "./gate.ts";
import type { Ruling } from "./rulings.ts";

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
function fit(contexts: Reply["contexts"], room: number): { text: string; dropped: number } {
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
export function answerFor({ rulings, contexts, notices }: Reply, room: number): Answer {
  const context = fit(room > 0 ? contexts : [], room);
  const shown = [
    ...new Set(notices),
    ...context.dropped > 0
      ? [`trimwrit: ${context.dropped} characters of context did not fit, and were left out.`]
      : [],
  ];
  return {
    refusal: reasons(rulings, "refused"),
    question: reasons(rulings, "asked"),
    context: context.text,
    notice: shown.join("\n"),
  };
}
