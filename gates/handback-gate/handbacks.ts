import type { Matcher } from "../../core/base/linear_pattern.ts";
import { Phrases } from "../../core/base/prose/phrases.ts";
import { isHeading, isListItem, isQuestion, paragraphsOf, sentencesOf } from "../../core/base/prose/sentences.ts";
import { type Words, wordsOf } from "../../core/base/prose/words.ts";
import { givesOrder, introducesOwnSteps } from "./orders.ts";
import { givesReason } from "./reasons.ts";
import { makesRequest } from "./requests.ts";

/** What follows is a tip for another day, not a step that remains. */
const OPTIONAL = new Phrases(`
  if you ever|want|prefer|like|wish|disagree, if you would like|rather|prefer, should you, if you change your mind
  si tu|vous veux|voulez|préfères|préférez|souhaites|souhaitez`);
const THE_USER = ["the user", "l'utilisateur"];
const SECOND_PERSON: Record<string, string> = { doit: "dois", devra: "devras", devrait: "devrais" };

/** Puts what is said about the user into the second person, so that one set of phrases serves both. */
function addressed(words: Words, names: readonly Words[]): Words {
  const result: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const name = names.find((name) => name.length > 0 && name.every((word, gap) => words[at + gap] === word));
    const verb = name ? words[at + name.length] ?? "" : "";
    // `The user can sort the table` describes a product.
    if (!name || (verb === "can" && name[0] === "the" && !words.includes("themselves"))) result.push(words[at]!);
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

/** The sentences of cleaned prose that hand the user some work, with no accepted reason in their paragraph. */
export function handbacksIn(prose: string, userNames: readonly string[], extra: Matcher): string[] {
  const names = [...THE_USER, ...userNames].map(wordsOf);
  return passagesOf(prose).flatMap((lines) => {
    const firstItem = lines.findIndex(isListItem);
    const leadIn = sentencesOf(lines.slice(0, Math.max(0, firstItem)).join("\n"));
    const describes = introducesOwnSteps(wordsOf(leadIn.at(-1) ?? ""));
    const sentences = sentencesOf(lines.join("\n"));
    const all = sentences.map((sentence) => addressed(wordsOf(sentence), names));
    const found = sentences.filter((sentence, at) => {
      const words = all[at]!;
      if (extra(sentence) !== null) return true;
      if (OPTIONAL.startsAt(words)) return false;
      const mayOrder = !isQuestion(sentence) && !(describes && at >= leadIn.length);
      return makesRequest(words) || (mayOrder && givesOrder(words));
    });
    return found.length > 0 && givesReason(all.flatMap((words) => [...words, ";"])) ? [] : found;
  });
}
