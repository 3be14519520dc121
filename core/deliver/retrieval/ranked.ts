import { judge, search, type SearchOptions } from "../../base/search/search.ts";
import { ruleAt, type RuleIndex } from "./rules.ts";
import type { Delivered } from "./stored.ts";

type Hit = Delivered & { score: number };

/** The on-demand rules that fit, best first. Method guidance is not ranked. */
export function searchRules({ read }: RuleIndex, query: string, options?: SearchOptions): Promise<Hit[]> {
  return read((table) =>
    search(table, query, options).map(({ position, score }) => ({ ...ruleAt(table, position), score }))
  );
}

/** What a prompt gets: the rules that fit, or else one that nearly does, to be named by its trigger. */
export function rulesForPrompt(
  { read }: RuleIndex,
  prompt: string,
): Promise<{ fitting: Delivered[]; near: Delivered[] }> {
  return read((table) => {
    const { fitting, near } = judge(table, prompt);
    return {
      fitting: fitting.map(({ position }) => ruleAt(table, position)),
      near: near ? [ruleAt(table, near.position)].filter(({ when }) => when) : [],
    };
  });
}
