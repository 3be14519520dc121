import { search, type SearchOptions } from "../../base/search/search.ts";
import { ruleAt, type RuleIndex } from "./rules.ts";
import type { Delivered } from "./stored.ts";

type Hit = Delivered & { score: number };

/** The on-demand rules that fit, best first. Method guidance is not ranked. */
export function searchRules({ read }: RuleIndex, query: string, options?: SearchOptions): Promise<Hit[]> {
  return read((table) =>
    search(table, query, options).map(({ position, score }) => ({ ...ruleAt(table, position), score }))
  );
}
