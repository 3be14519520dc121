// A rule looks inert when a run without it can read the same words in another file.
import { join } from "@std/path";
import { splitFrontMatter } from "../../base/markdown.ts";
import { plainText } from "../../base/text.ts";
import type { RemovedRule } from "../place.ts";
import type { Texts } from "./slot.ts";
import { fromProject, placeOf, smallText, type Template } from "./template.ts";
import { lineSaying, quotesFrom, repeatsOf } from "./words.ts";

/**
 * The variant, with the removed rules gone from the other rule files too. A twin in a file that every session starts
 * with stays, since it really covers. One that loads later loses only exact repeats: a like line may be the opposite.
 */
export function withoutTwins(template: Template, texts: Texts, removed: readonly RemovedRule[]): Texts {
  const { dir, top, ruleFiles, loads } = template;
  const result = new Map(texts);
  for (const place of removed.length > 0 ? ruleFiles : []) {
    const rules = removed.filter(({ path }) => placeOf(top, path) !== place).map(({ text }) => text);
    const text = texts.has(place) ? texts.get(place) : smallText(join(dir, place));
    if (!text || loads.get(place)) continue;
    const tests = loads.has(place) ? [repeatsOf(rules)] : [repeatsOf(rules), quotesFrom(rules, 3)];
    const { headLines } = splitFrontMatter(plainText(text));
    const left = text.split("\n").filter((line, at) => at < headLines || !tests.some((test) => test(line))).join("\n");
    if (left !== text) result.set(place, left);
  }
  return result;
}

/** For each rule, the first of the repository's own text files that says it. Git shows any edit of those to a run. */
export function findTwins(template: Template, rules: readonly string[]): (string | null)[] {
  const { dir, source, ruleFiles } = template;
  const found: (string | null)[] = rules.map(() => null);
  for (const path of rules.length > 0 ? source.own.filter((path) => !ruleFiles.has(path)).sort() : []) {
    const content = smallText(join(dir, path)) ?? "";
    for (const [at, rule] of rules.entries()) {
      if (found[at] === null && lineSaying(content, rule)) found[at] = fromProject(template, path);
    }
  }
  return found;
}
