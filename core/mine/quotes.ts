// Whether the user really said the words that a model attributes to them.
import { oneLine } from "../base/text.ts";
import { comparable, indexOfUnnegated } from "../base/verbatim.ts";
import { terms, words } from "../cases/draft/words.ts";
import type { Stamp } from "../host/transcript/entry.ts";
import { readTranscript } from "../host/transcript/every_host.ts";
import { wordSet } from "../base/prose/words.ts";
import { SessionIndex } from "./sessions.ts";

interface Citation {
  /** A session's id, or its first characters. */
  session: string;
  /** `...` stands for words that were left out. */
  quote: string;
}

export const QUOTE_FAULTS = {
  "insubstantial": "is too slight to show what the user wants",
  "expired": "cites a session that has no transcript",
  "not-found": "is not verbatim in the session that it cites",
  "not-human": "is in the session, but the user did not type it",
  "negation-cut": "leaves out the negation in front of it",
} as const;
export type QuoteFault = keyof typeof QUOTE_FAULTS;

interface Message extends Pick<Stamp, "uuid" | "time" | "session" | "cwd"> {
  text: string;
  isHuman: boolean;
}

/** `said` is the message that holds the quote. */
type QuoteCheck = { fault: null; said: Message } | { fault: QuoteFault };

const ELLIPSIS = /\.{3,}|\u2026/;
const EMPTY_WORDS = wordSet(`redacted ok okay yes yeah yep thanks thank good great fine go ahead continue looks
  ja nein danke bitte weiter oui non merci`);

function fragmentsOf(quote: string): string[] {
  return quote.split(ELLIPSIS).map((part) => part.trim()).filter(Boolean);
}

/** Three words in a row, or two that are a whole message, such as "no emojis". They must be about something. */
function isSubstantial(quote: string, isWholeMessage: boolean): boolean {
  return fragmentsOf(quote).map(words).some((own) =>
    own.length >= (isWholeMessage ? 2 : 3) && terms(own.filter((word) => !EMPTY_WORDS.has(word))).size > 0
  );
}

/** Whether the fragments come in this order, and with `whole`, none cut off from a negation. */
function containsInOrder(text: string, fragments: readonly string[], whole: boolean): boolean {
  let from = 0;
  for (const fragment of fragments) {
    const at = whole ? indexOfUnnegated(text, fragment, from) : text.indexOf(fragment, from);
    if (at === -1) return false;
    from = at + fragment.length;
  }
  return fragments.length > 0;
}

function* messagesIn(path: string): Generator<Message> {
  for (const entry of readTranscript(path, { outputs: false })) {
    if ("text" in entry) yield { ...entry, isHuman: entry.kind === "prompt" && entry.author === "human" };
  }
}

function checkSession(messages: Iterable<Message>, quotes: readonly string[], strict: boolean): QuoteCheck[] {
  const checks = quotes.map((): QuoteCheck => ({ fault: "not-found" }));
  const open = new Map(quotes.map((quote, at) => [at, fragmentsOf(quote)]));
  for (const entry of messages) {
    const { isHuman } = entry;
    const text = isHuman ? comparable(entry.text) : oneLine(entry.text);
    for (const [at, fragments] of open) {
      if (!containsInOrder(text, fragments, false)) continue;
      if (!isHuman) {
        if (checks[at]!.fault === "not-found") checks[at] = { fault: "not-human" };
      } else if (strict && !isSubstantial(quotes[at]!, text === quotes[at])) checks[at] = { fault: "insubstantial" };
      else if (strict && !containsInOrder(text, fragments, true)) checks[at] = { fault: "negation-cut" };
      else {
        checks[at] = { fault: null, said: entry };
        open.delete(at);
      }
    }
    if (open.size === 0) break;
  }
  return checks;
}

/**
 * Checks each quote against what the human typed in its session, letter case included and white space aside. Each
 * transcript, live or archived, is read once. Where it is gone, what a scan stored of it stands in.
 * Without `strict`, a quote need only be there, however slight or cut.
 */
export function checkQuotes(
  citations: readonly Citation[],
  { strict = true, index = new SessionIndex() } = {},
): QuoteCheck[] {
  const checks = citations.map((): QuoteCheck => ({ fault: "expired" }));
  for (const [session, places] of Map.groupBy(citations.keys(), (at) => citations[at]!.session)) {
    const path = index.transcript(session);
    const messages = path === null
      ? index.remarks(session).map((remark) => ({ ...remark, time: remark.at, cwd: "", isHuman: true }))
      : messagesIn(path);
    const found = checkSession(messages, places.map((at) => comparable(citations[at]!.quote)), strict);
    // A scan stores few of a session's messages, so words that it lacks may still have been said.
    places.forEach((at, place) => {
      if (path !== null || found[place]!.fault !== "not-found") checks[at] = found[place]!;
    });
  }
  return checks;
}
