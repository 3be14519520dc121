import type { Matcher } from "../../core/base/linear_pattern.ts";
import { isEnglishOrFrench } from "../../core/base/prose/language.ts";
import { isHeading, isListItem, isQuestion, paragraphsOf, sentencesOf } from "../../core/base/prose/sentences.ts";
import { Phrases } from "../../core/base/prose/phrases.ts";
import { type Words, wordsOf } from "../../core/base/prose/words.ts";
import { handsOverSteps, orderIn } from "./imperatives.ts";
import { givesReason, isBlocked } from "./reasons.ts";
import { makesRequest } from "./requests.ts";

interface Handback {
  sentence: string;
  /** In reply to a question, the same words would be advice. */
  mayAdvise: boolean;
}

/** What follows is a tip for another day or for another case, not a step that remains. */
const CONTINGENT = new Phrases("if|si|whenever|alternatively|optionally|or|instead, should you, next time, in case");
const POLITE = new Phrases("if you could");
/** A heading, a table row, or a line that a letter or a bold number makes one of several. */
const ENTRY = /^\s*(?:#|\||[*_]*(?:(?:Option|Step) \w+|\(?[A-Z\d][.)])[\s:*])/;
/** A line in bold serves as a heading. */
const BOLD_LINE = /^\s*\*\*[^*]+\*\*\s*$/;
/** After one of these, the imperatives of an answer say what the agent would do. */
const PROPOSES = new Phrases(`
  want|like me to, shall|should i|we, proposal|proposed|recommendation|recommendations|suggestion|suggestions|suggested
  option|options|approach|approaches|plan $, option a|b|1|2, the|simplest|simpler|quick fix $, the|simplest|simpler fix is`);
const THE_USER = ["the user", "l'utilisateur"];
const SECOND_PERSON: Record<string, string> = { doit: "dois", devra: "devras", devrait: "devrais" };

/** Puts what is said about the user into the second person, so that one set of phrases serves both. */
function addressed(words: Words, names: readonly Words[]): Words {
  const result: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const name = names.find((name) => name.length > 0 && name.every((word, gap) => words[at + gap] === word));
    const verb = name ? words[at + name.length] ?? "" : "";
    // `The user can sort the table` and `when it fails, the user has to sign in` describe a product.
    const describes = name?.[0] === "the" && (at > 0 || verb === "can") && !words.includes("themselves");
    if (!name || describes) result.push(words[at]!);
    else if (Object.hasOwn(SECOND_PERSON, verb)) {
      result.push("tu", SECOND_PERSON[verb]!);
      at += name.length;
    } else {
      result.push("you");
      at += name.length - 1;
    }
  }
  return result;
}

/** Paragraphs, in which a list stays with the line that introduces it and a loose list is one. */
function passagesOf(prose: string): string[][] {
  const passages: string[][] = [];
  for (const lines of paragraphsOf(prose).map((paragraph) => paragraph.split("\n"))) {
    const last = passages.at(-1)?.at(-1) ?? "";
    const introduces = /:[*_\s]*$/.test(last) || isHeading(last) || isListItem(last);
    if (introduces && isListItem(lines[0]!)) passages.at(-1)!.push(...lines);
    else passages.push(lines);
  }
  return passages;
}

interface PlacedSentence {
  text: string;
  words: Words;
  /** In a list, a table or a heading, and not in running text. */
  listed: boolean;
}

function sentencesIn(lines: readonly string[], names: readonly Words[]): PlacedSentence[] {
  const first = lines.findIndex((line) => !isHeading(line) && (isListItem(line) || ENTRY.test(line)));
  const lead = first === -1 ? lines : lines.slice(0, first);
  const read = (part: readonly string[], listed: boolean): PlacedSentence[] =>
    sentencesOf(part.join("\n")).map((text) => ({ text, words: addressed(wordsOf(text), names), listed }));
  const heads = (line: string): boolean => isHeading(line) || BOLD_LINE.test(line);
  return [
    ...read(lead.filter(heads), true),
    ...read(lead.filter((line) => !heads(line)), false),
    ...read(lines.slice(lead.length), true),
  ];
}

/**
 * The sentences of cleaned prose that hand the user some work, with no accepted reason. One that addresses the user
 * counts anywhere. A bare imperative is also how plans, options and algorithms are written, so its place decides.
 */
export function handbacksIn(prose: string, userNames: readonly string[], extra: Matcher): Handback[] {
  const names = [...THE_USER, ...userNames].map(wordsOf);
  const passages = passagesOf(prose).map((lines) => sentencesIn(lines, names));
  const proposes = (): boolean =>
    passages.slice(-2).flat().some(({ text }) => isQuestion(text)) ||
    passages.flat().some(({ words }) => PROPOSES.foundIn(words));

  return passages.flatMap((sentences, place) => {
    const found = sentences.flatMap(({ text, words, listed }, at): Handback[] => {
      const handback = (mayAdvise: boolean): Handback[] =>
        isEnglishOrFrench(text) ? [{ sentence: text, mayAdvise }] : [];
      if (extra(text) !== null) return [{ sentence: text, mayAdvise: false }];
      if (CONTINGENT.startsAt(words) && !POLITE.startsAt(words)) return [];
      if (makesRequest(words, isQuestion(text))) return handback(listed);
      const order = isQuestion(text) ? null : orderIn(words);
      if (order === null) return [];
      if (order === "addressed") return handback(listed);
      if (listed) {
        const leadIn = sentences.slice(0, at).findLast(({ listed }) => !listed) ?? sentences[0]!;
        return handsOverSteps(leadIn.words) && (order === "operate" || !proposes()) ? handback(false) : [];
      }
      if (order === "operate") return handback(false);
      return place >= passages.length - 2 && !proposes() ? handback(true) : [];
    });
    if (found.length === 0) return [];
    const joined = (some: PlacedSentence[]): Words => some.flatMap(({ words }) => [...words, ";"]);
    return givesReason(joined(sentences)) || isBlocked(joined(passages.slice(0, place + 1).flat())) ? [] : found;
  });
}
