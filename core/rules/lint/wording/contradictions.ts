import { excerpt } from "../../../base/text.ts";
import type { Check, LintInput } from "../check.ts";
import type { Finding } from "../finding.ts";
import type { Document, WrittenRule } from "../markdown/document.ts";
import { keyOf } from "./duplicates.ts";
import { compareHeadings, isPersonal } from "./scope.ts";

/** Within each, to choose one is to rule out the others. */
const CHOICES = [
  "english|french|german|spanish|italian|portuguese|dutch|russian|japanese|chinese|korean",
  "tabs|(?:\\d |two |four )?spaces",
  "npm|pnpm|yarn|bun",
  "pip|uv|poetry|pipenv",
  "(?:single|double) quotes",
  "camelcase|snake_case|kebab-case|pascalcase",
  "\\d+(?= (?:characters|chars|columns)\\b)",
].map((choice) => new RegExp(`(?<![\\w-])(?:${choice})(?![\\w-])`, "g"));

const CHOOSES = /^(?:use|write|reply|respond|answer|indent|prefer|install|name|keep|wrap|limit|format)\b/;
const QUALIFIED = /\b(?:except\w*|unless|but|however|otherwise|also|too|or|here|it|this|these|them|there)\b/;
const MOST_COMPARED = 8;

/** Two claims with one `question` and different answers cannot both be followed. */
interface Claim {
  question: string;
  answer: string;
}

function claimsOf(sentence: string): Claim[] {
  const [, adverb, order = ""] = /^(?:you (?:must|should) )?(always |never |not )?(.*)$/.exec(sentence)!;
  if (!order.includes(" ") || order.length > 200) return [];
  const forbids = adverb !== undefined && adverb !== "always ";
  const claims = [{ question: order, answer: forbids ? "no" : "yes" }];
  if (forbids || !CHOOSES.test(order)) return claims;
  const [, liked, other] = /^(?:use|prefer) (.+?),? (?:instead of|rather than|over|not|never) (.+)$/.exec(order) ?? [];
  if (liked) claims.push({ question: [liked, other].sort().join("\n"), answer: liked });
  for (const [at, choice] of CHOICES.entries()) {
    const [answer, ...more] = order.match(choice) ?? [];
    if (answer && more.length === 0) claims.push({ question: order.replace(choice, `\n${at}`), answer });
  }
  return claims;
}

function differ(a: string, b: string): boolean {
  // "Spaces" and "2 spaces" agree.
  const digits = (answer: string): string => answer.replace("two ", "2 ").replace("four ", "4 ");
  return digits(a) !== digits(b) && !a.endsWith(` ${b}`) && !b.endsWith(` ${a}`);
}

/** The sentences that open a rule and give a plain order. What follows any other sentence may depend on it. */
function ordersOf(text: string): string[] {
  const key = keyOf(text);
  if (QUALIFIED.test(key)) return [];
  const sentences = key.split(/[.!] /);
  const stop = sentences.findIndex((sentence) => !CHOOSES.test(sentence) && !/^(?:always|never) /.test(sentence));
  return sentences.length === 1 || stop === -1 ? sentences : sentences.slice(0, stop);
}

type Said = WrittenRule & { document: Document; answer: string };

/** Rules that differ only in a "never", or in one choice. A narrower or a personal file may override on purpose. */
function find({ documents, repository }: LintInput): Finding[] {
  const shared = new Map<string, Said[]>();
  const clash = (first: Said, later: Said): boolean => {
    if (!differ(first.answer, later.answer)) return false;
    const headings = compareHeadings(first.headings, later.headings, repository);
    // Under "Examples" or "Options", two lines are alternatives.
    if (headings.same) return !/\b(?:examples?|options?|either|one of|choose)\b/i.test(later.headings.at(-1) ?? "");
    const universal = [first, later].every(({ text }) => /\b(?:all|every|always|never)\b/i.test(text));
    return !headings.narrow && (universal || (headings.firstIsGeneral && headings.laterIsGeneral));
  };
  return documents.flatMap((document) => {
    const said = document.piece.always && !isPersonal(document, repository) ? shared : new Map<string, Said[]>();
    return document.rules.flatMap((rule): Finding[] => {
      let first: Said | undefined;
      for (const { question, answer } of ordersOf(rule.text).flatMap(claimsOf)) {
        const [later, earlier] = [{ ...rule, document, answer }, said.get(question) ?? []];
        first ??= earlier.find((one) => clash(one, later));
        if (earlier.length < MOST_COMPARED) said.set(question, [...earlier, later]);
      }
      if (!first) return [];
      return [{
        file: document.name,
        line: rule.line,
        kind: "contradiction",
        message: `"${excerpt(rule.text, 120)}" contradicts ${first.document.name}:${first.line}, ` +
          `"${excerpt(first.text, 120)}", and both are loaded.`,
        remedy: "Delete the wrong one, or say where each holds.",
      }];
    });
  });
}

export const contradictions: Check = {
  kinds: { "contradiction": { summary: "A rule that says the opposite of another" } },
  find,
};
