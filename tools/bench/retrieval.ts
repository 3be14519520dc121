import { statOf } from "../../core/store/paths.ts";
import { report } from "../task.ts";
import { CORPUS_RULES, corpusQueries, isHeldOut } from "./retrieval/corpus.ts";
import {
  ask,
  askSmallStores,
  corpusDocuments,
  crossValidate,
  mean,
  negatives,
  type Outcome,
} from "./retrieval/quality.ts";
import { benchSpeed } from "./retrieval/speed.ts";
import { reportTable } from "./timing.ts";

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
  const [heldOut, ours] = [queries.filter(isHeldOut), negatives("held_out")];
  const tuning = [...queries.filter((one) => !isHeldOut(one)), ...negatives("everyday"), ...negatives("technical")];
  const bare = documents.map(({ id = "", when = "", text = "" }) => ({ id, when, text }));
  const second = [...heldOut, ...ours];
  report("Both splits have informed the ranker, so none of these figures is held out.\n");
  reportTable(["Queries", "hit@5", "MRR@5, ambiguous", "hit@5, abstaining", "False injection"], [
    row("Second split, the corpus's", ask(documents, heldOut)),
    row("Second split, our prompts", ask(documents, ours)),
    row("Second split, stores of 30 rules", askSmallStores(documents, second, 30)),
    row("Second split, stores of 5 rules", askSmallStores(documents, second, 5)),
    row("Second split, stores of 5, trigger and statement only", askSmallStores(bare, second, 5)),
    row("First split", ask(documents, tuning)),
    row("First split, threshold cross-validated", crossValidate(ask(documents, tuning))),
    row("The whole corpus", ask(documents, queries)),
  ]);
}

/** How well rules are ranked, and a cold hook call at 10,000 rules against an empty program. */
export async function benchRetrieval(): Promise<void> {
  if (statOf(CORPUS_RULES)) benchQuality();
  else report("Retrieval quality is not measured: the corpus is absent.");
  report("");
  await benchSpeed();
}
