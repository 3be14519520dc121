import { statOf } from "../../core/base/store/paths.ts";
import { report } from "../task.ts";
import { CORPUS_RULES, corpusQueries } from "./retrieval/corpus.ts";
import {
  ask,
  askSmallStores,
  corpusDocuments,
  crossValidate,
  mean,
  negatives,
  type Outcome,
  untunedQueries,
} from "./retrieval/quality.ts";
import { benchSpeed } from "./retrieval/speed.ts";
import { reportTable } from "./timing.ts";

const SCORES = ["hit@5", "MRR@5, ambiguous", "hit@5, abstaining", "False injection"];

function share(outcomes: readonly Outcome[], test: (outcome: Outcome) => boolean): string {
  if (outcomes.length === 0) return "-";
  return `${mean(outcomes, test).toFixed(3)} (${outcomes.filter(test).length}/${outcomes.length})`;
}

function row(name: string, outcomes: readonly Outcome[]): string[] {
  const eligible = outcomes.filter(({ eligible }) => eligible);
  const vague = outcomes.filter(({ ambiguous }) => ambiguous);
  return [
    name,
    share(eligible, ({ rank }) => rank > 0),
    vague.length === 0 ? "-" : `${mean(vague, ({ rank }) => rank && 1 / rank).toFixed(3)} (${vague.length})`,
    share(eligible, ({ rankAbstaining }) => rankAbstaining > 0),
    share(outcomes.filter(({ expected }) => expected === null), ({ injected }) => injected),
  ];
}

function benchQuality(): void {
  const documents = corpusDocuments();
  const queries = corpusQueries();
  const ours = [...negatives("everyday"), ...negatives("technical")];
  const bare = documents.map(({ id = "", when = "", text = "" }) => ({ id, when, text }));
  const untuned = untunedQueries();
  reportTable(["Queries not tuned on", ...SCORES], [
    row("All", ask(documents, untuned)),
    ...Array.from(Map.groupBy(untuned, ({ set }) => set), ([set, some]) => row(set, ask(documents, some))),
    row("Stores of 30 rules", askSmallStores(documents, untuned, 30)),
    row("Stores of 5, trigger and statement only", askSmallStores(bare, untuned, 5)),
  ]);
  report("");
  reportTable(["Queries that informed the ranker", ...SCORES], [
    row("The corpus's", ask(documents, queries)),
    row("Ours that need no rule", ask(documents, ours)),
    row("Both, threshold cross-validated", crossValidate(ask(documents, [...queries, ...ours]))),
  ]);
}

/** How well rules are ranked, and a cold hook call at 10,000 rules against an empty program. */
export async function benchRetrieval(): Promise<void> {
  if (statOf(CORPUS_RULES)) benchQuality();
  else report("Retrieval quality is not measured: the corpus is absent.");
  report("");
  await benchSpeed();
}
