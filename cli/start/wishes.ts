// Finds where the user's own rules and corrections ask for what a gate enforces.
import { ifReachable } from "../../core/base/errors.ts";
import { cleanProse } from "../../core/base/prose/clean.ts";
import { sentencesOf } from "../../core/base/prose/sentences.ts";
import { redact } from "../../core/base/redact.ts";
import type { Root } from "../../core/base/store/root.ts";
import { excerpt } from "../../core/base/text.ts";
import type { Harness } from "../../core/host/harness/harness.ts";
import { readRemarks } from "../../core/mine/remarks.ts";
import { readLedger } from "../../core/rules/ledger/ledger.ts";
import { readDocument } from "../../core/rules/lint/markdown/document.ts";

/** A gate, and the words that ask for it. */
export interface Wish {
  gate: string;
  /** `FILE:LINE`, or which correction. */
  where: string;
  words: string;
}

const LONGEST_SENTENCE = 400;
/** A negation of taking something away, as in "do not remove", bans nothing. */
const NOT = /\b(?:never|no|not|don't|dont|avoid|stop|without|ban)\b(?!.{0,12}\b(?:remov|replac|strip|avoid|mind|need))/;

function ban(thing: RegExp): RegExp {
  const forbidden = "(?:is|are) (?:banned|forbidden|not allowed)";
  // A comma may go on with a list, but not with what to do instead.
  const between = "(?:[^,;:]|,(?! (?:use|prefer|write|but|so)\\b)){0,40}";
  return new RegExp(`${NOT.source}${between}\\b(?:${thing.source})|\\b(?:${thing.source}) ${forbidden}`);
}

/** Matched against one sentence in lower case, with spaces for hyphens. */
const ASKS: Record<string, RegExp> = {
  "no-em-dash": ban(/(?:em|long) ?dash(?:es)?\b/),
  "explicit-subagent-model": new RegExp(
    "^(?!.*\\b(?:never|not|don't)\\b)(?=.*\\bsub ?agents?\\b).*\\b(?:(?:always|must) (?:set|pass|name|specify) " +
      ".{0,15}model|explicit model|model explicitly)\\b",
  ),
  "no-third-party-pr": ban(/(?:prs?|pull requests?) .{0,20}(?:third party|upstream|other people's)/),
  "main-checkout-guard": ban(/(?:work|edit|commit|switch)\w* .{0,20}(?:main|primary) checkout/),
  "handback-gate": ban(/(?:ask|tell)(?:ing)? (?:me|the user) to (?:run|do)\b/),
  "bare-id-gate": ban(/bare (?:ids?|hash(?:es)?|shas?|commit|ticket|issue|uuids?)\b/),
};

/** The gates that a text asks for, each with its sentence. */
export function asksIn(text: string): Omit<Wish, "where">[] {
  return sentencesOf(cleanProse(text)).filter(({ length }) => length <= LONGEST_SENTENCE).flatMap((sentence) => {
    const plain = sentence.toLowerCase().replaceAll("\u2019", "'").replace(/[*_]/g, "").replace(/[\s-]+/g, " ");
    return Object.keys(ASKS).filter((gate) => ASKS[gate]!.test(plain))
      .map((gate) => ({ gate, words: excerpt(redact(sentence), 120) }));
  });
}

/** The first wish for each gate: in a rule file, else in a logged correction, else in a scanned remark. */
export function wishesIn({ pieces, dir }: Harness, root: Root): Wish[] {
  const rules = pieces.filter(({ kind }) => !["skill", "command", "agent"].includes(kind)).flatMap((piece) =>
    readDocument(piece, dir).rules.map(({ line, text }) => ({ where: `${piece.name}:${line}`, text }))
  );
  const corrections = readLedger(root).corrections.map(({ id, text }) => ({ where: `correction ${id}`, text }));
  const remarks = (ifReachable(readRemarks) ?? [])
    .map(({ at, text }) => ({ where: `you, on ${at.slice(0, 10)}`, text }));
  const wishes = [...rules, ...corrections, ...remarks]
    .flatMap(({ where, text }) => asksIn(text).map(({ gate, words }) => ({ gate, where, words })));
  return [...Map.groupBy(wishes, ({ gate }) => gate).values()].map(([first]) => first!);
}
