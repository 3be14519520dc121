import { sha256 } from "../../core/base/hash.ts";
import type { Fields } from "../../core/base/search/build.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { report } from "../task.ts";
import { CORPUS_RULES, corpusQueries, type Query } from "./retrieval/corpus.ts";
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

/** Fails when the ranker has become worse on the queries that it was tuned on. */
function requireQuality(documents: readonly Fields[]): void {
  const answered = ask(documents, corpusQueries().filter((one) => one.eligible));
  // The three in five on which the weights were first chosen.
  const first = answered.filter(({ id }) => parseInt(sha256(id).slice(0, 8), 16) % 5 >= 2);
  const hits = (some: Outcome[]): number => mean(some, ({ rankAbstaining }) => rankAbstaining > 0);
  const injected = (queries: Query[]): number => mean(ask(documents, queries), (one) => one.injected);
  const missed = Object.entries({
    "hit@5 of 0.9 on the first queries": hits(first) >= 0.9,
    "hit@5 of 0.87 on all": hits(answered) >= 0.87,
    "at most 0.04 of everyday prompts injected": injected(negatives("everyday")) <= 0.04,
    "at most 0.18 of technical prompts injected": injected(negatives("technical")) <= 0.18,
  }).flatMap(([target, met]) => met ? [] : target);
  if (missed.length > 0) throw new Error(`retrieval misses its targets: ${missed.join("; ")}`);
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
  requireQuality(documents);
}

/** How well rules are ranked, and a cold hook call at 10,000 rules against an empty program. */
export async function benchRetrieval(): Promise<void> {
  if (statOf(CORPUS_RULES)) benchQuality();
  else report("Retrieval quality is not measured: the corpus is absent.");
  report("");
  await benchSpeed();
}
