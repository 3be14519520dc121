import { wordSet } from "../../../base/prose/words.ts";
import { excerpt } from "../../../base/text.ts";
import type { Check } from "../check.ts";
import type { Finding } from "../finding.ts";
import type { Document } from "../markdown/document.ts";

/** Praise that no output can be checked against. */
const VIRTUES = wordSet(`clean maintainable readable good best quality careful carefully elegant robust efficient proper
  properly appropriate appropriately thorough sensible sense judgment judgement professional excellent well mistakes
  readability maintainability scalable performant mindful smart helpful`);

/** Words that name nothing in particular. A single word outside these lists may be the point of the line. */
const FILLER = wordSet(`a an the and or of to for with in on at about all any that is are be it we you your our us as
  when where please always must should try make sure ensure keep write writing follow use do don t not never avoid care
  strive aim prioritize produce maintain apply adhere think work code coding things everything high very practices
  practice standards industry common modern simple clear organized structured written possible times solutions important`);

const ASKS = wordSet(`please always try make ensure keep write follow use do don never avoid be strive aim prioritize
  produce maintain apply adhere think we you code all important`);

/** "Be careful with the database" names a thing, and still not what to do. */
const BARE_WARNING = /^(?:please )?be (?:very |extra )?(?:careful|mindful) (?:with|about|of|around) (?:the )?[a-z]+$/;

function isVague(sentence: string): boolean {
  const words = sentence.toLowerCase().match(/[\p{L}\p{N}`]+/gu) ?? [];
  if (BARE_WARNING.test(words.join(" "))) return true;
  return ASKS.has(words[0] ?? "") && words.some((word) => VIRTUES.has(word)) &&
    words.every((word) => VIRTUES.has(word) || FILLER.has(word));
}

/** "This is a TypeScript project" asks for nothing, so it does not make the sentences after it any more exact. */
function givesBackground(sentence: string): boolean {
  return /^This is an? (?:\S+ ){0,3}(?:project|repo|repository|app)\W?$/.test(sentence);
}

/** Rules in English that are made of nothing but general advice. */
function vagueIn({ name: file, rules }: Document): Finding[] {
  return rules.flatMap(({ line, text }): Finding[] => {
    const sentences = text.split(/(?<=[.!]) /).filter((sentence) => !givesBackground(sentence));
    if (sentences.length === 0 || text.endsWith(":") || !sentences.every(isVague)) return [];
    const message = `"${excerpt(sentences.join(" "), 70)}" names nothing that can be checked.`;
    const remedy = "Name the command, file or pattern that you mean, or delete it.";
    return [{ file, line, kind: "vague", message, remedy }];
  });
}

export const vagueRules: Check = {
  kinds: { "vague": { summary: "A rule too vague to follow or to check" } },
  find: ({ documents }) => documents.flatMap(vagueIn),
};
