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
  halves,
  mean,
  negatives,
  type Outcome,
  untunedQueries,
} from "./retrieval/quality.ts";
import { REAL_COLUMNS, realCosts, realPrompts } from "./retrieval/real.ts";
import { benchSpeed } from "./retrieval/speed.ts";
import { reportTable } from "./timing.ts";

const SCORES = ["hit@5", "MRR@5, ambiguous", "hit@5, abstaining", "False injection", "Only named", "Falsely named"];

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
    share(eligible, ({ named, expected }) => named === expected),
    share(outcomes.filter(({ expected }) => expected === null), ({ named }) => named !== undefined),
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

const withoutCues = (fields: Fields): Fields => ({ ...fields, cues: "" });

function benchCues(documents: readonly Fields[]): void {
  const [ours, sample] = [untunedQueries(), corpusQueries()];
  const [[oursTuned, oursHeld], [sampleTuned, sampleHeld]] = [halves(ours), halves(sample)];
  const plain = documents.map(withoutCues);
  const mixed = documents.map((fields, at) => at % 2 === 0 ? fields : withoutCues(fields));
  const uncued = ours.filter(({ expected }) => mixed.some(({ id, cues }) => id === expected && !cues));
  reportTable(["With cues", ...SCORES], [
    ["Target, ours", "0.93", "-", "0.80", "at most 0.03", "-", "-"],
    row("Ours, held out", ask(documents, oursHeld)),
    row("The same without cues", ask(plain, oursHeld)),
    row("Ours, tuned on", ask(documents, oursTuned)),
    row("Ours, all", ask(documents, ours)),
    row("Ours, held out, in stores of 30 rules", askSmallStores(documents, oursHeld, 30)),
    ["Target, the corpus's", "0.93", "-", "0.85", "at most 0.20", "-", "-"],
    row("The corpus's, held out", ask(documents, sampleHeld)),
    row("The corpus's, tuned on", ask(documents, sampleTuned)),
    row("The corpus's, all", ask(documents, sample)),
    row("Rules without cues, when the other half has them", ask(mixed, uncued)),
    row("The same rules, when none has", ask(plain, uncued)),
  ]);
  report("");
  const prompts = realPrompts();
  if (!prompts) return report("Real prompts are not measured: set MIRRORS to the folder of their repositories.");
  reportTable(["Real prompts", ...REAL_COLUMNS], [
    ["With cues", ...realCosts(documents, prompts)],
    ["Without", ...realCosts(plain, prompts)],
  ]);
}

export function benchQuality(): void {
  const cued = corpusDocuments();
  benchCues(cued);
  report("");
  const documents = cued.map(withoutCues);
  const queries = corpusQueries();
  const ours = [...negatives("everyday"), ...negatives("technical")];
  const bare = documents.map(({ id = "", when = "", text = "" }) => ({ id, when, text }));
  const untuned = untunedQueries();
  reportTable(["Without cues, not tuned on", ...SCORES], [
    row("All", ask(documents, untuned)),
    ...Array.from(Map.groupBy(untuned, ({ set }) => set), ([set, some]) => row(set, ask(documents, some))),
    row("Stores of 30 rules", askSmallStores(documents, untuned, 30)),
    row("Stores of 5, trigger and statement only", askSmallStores(bare, untuned, 5)),
  ]);
  report("");
  reportTable(["Without cues, informed the ranker", ...SCORES], [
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
