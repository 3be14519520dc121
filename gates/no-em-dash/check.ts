import { count, oneLine } from "../../core/base/text.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { addedBy, type ToolCall } from "../../core/host/tool_call.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import type { Config } from "./gate.ts";

const AROUND = 40;
const INSTEAD = 'Use a comma, a colon, parentheses or a new sentence, and "to" or a plain hyphen in a range.';

/** How many there are and where the first few stand, or null when there is none. */
function describeDashes(texts: string[], forbidden: RegExp, where: string, most: number): string | null {
  const excerpts: string[] = [];
  let total = 0;
  for (const text of texts) {
    let shownTo = 0;
    for (const { 0: character, index } of text.matchAll(new RegExp(forbidden, "gu"))) {
      total++;
      if (index < shownTo || excerpts.length === most) continue;
      shownTo = index + character.length + AROUND;
      const point = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
      excerpts.push(`- U+${point}: ${oneLine(text.slice(Math.max(0, index - AROUND), shownTo)).toWellFormed()}`);
    }
  }
  return total === 0 ? null : [`Found ${count(total, "forbidden character")} in ${where}:`, ...excerpts].join("\n");
}

async function checkMessage(message: string, forbidden: RegExp): Promise<Result> {
  if (!forbidden.test(message)) return {};
  const { replaceCodeSpans, withoutFences } = await import("../../core/base/prose/clean.ts");
  const seen = describeDashes([replaceCodeSpans(withoutFences(message))], forbidden, "your answer", 6);
  if (!seen) return {};
  const reason = `${seen}\n${INSTEAD} To show the character itself, put it in backticks.`;
  return { refuse: { reason, class: "forbidden_dash" } };
}

function checkWritten(texts: string[], forbidden: RegExp): Result {
  const seen = describeDashes(texts, forbidden, "the text to be written", 5);
  if (!seen) return {};
  const reason = `${seen}\n${INSTEAD} Where the character itself is needed, write an escape or an entity for it.`;
  return { refuse: { reason, class: "forbidden_dash_write", door: "no-em-dash-write" } };
}

async function checkCall(call: ToolCall, forbidden: RegExp, context: GateContext<Config>): Promise<Result> {
  if (call.kind !== "shell") return checkWritten(call.changes.flatMap(addedBy), forbidden);
  if (!forbidden.test(call.line)) return {};
  const { heredocs, writes, unreadable } = await context.analysis();
  const bodies = heredocs.filter((body) => forbidden.test(body));
  // A heredoc is also the content of its file, and must not be counted twice.
  const texts = bodies.length > 0 ? bodies : writes.flatMap(({ content, script }) => script ? [] : content);
  const result = checkWritten([...new Set(texts)], forbidden);
  if (result.refuse || !unreadable) return result;
  return { notice: `A command with a forbidden character was not fully checked: ${unreadable}.` };
}

export default async function check(event: HookEvent, context: GateContext<Config>): Promise<Result> {
  const escapes = context.config.codepoints.map((point) => `\\u{${point.toString(16)}}`);
  const forbidden = new RegExp(`[${escapes.join("")}]`, "u");
  if (event.name === "stop") return checkMessage(await context.message(), forbidden);
  return checkCall(event.call, forbidden, context);
}
