// Scores the ranker and its abstention on the corpus, and on prompts that need no rule.
import { splitLines } from "../../../core/base/text.ts";
import { readLedger } from "../../../core/rules/ledger/ledger.ts";
import { entriesOf, WEIGHTS } from "../../../core/deliver/retrieval/entry.ts";
import { readRules } from "../../../core/deliver/retrieval/import/read.ts";
import { saveRules } from "../../../core/deliver/retrieval/import/save.ts";
import { buildIndex, type Fields } from "../../../core/base/search/build.ts";
import { judge, search } from "../../../core/base/search/search.ts";
import { rootAt } from "../../../core/base/store/root.ts";
import { Sandbox } from "../../testing/sandbox.ts";
import { corpusWithCues, type Query } from "./corpus.ts";

/** What became of one query. A rank starts at 1, and 0 is a miss. */
export interface Outcome extends Query {
  rank: number;
  rankAbstaining: number;
  injected: boolean;
  /** The id of the rule that was only named, as a near miss. */
  named?: string;
  fit: number;
}

const FOLDS = 5;

/** Model-labelled prompts that need no rule. */
export function negatives(name: "everyday" | "technical"): Query[] {
  return splitLines(Deno.readTextFileSync(new URL(`${name}.txt`, import.meta.url)).trim())
    .map((query, at) => ({ id: `${name} ${at}`, query, expected: null, ambiguous: false, eligible: false }));
}

/**
 * Model-labelled queries written after the ranker was fixed: one for each ranked rule of the corpus, and some
 * that need no rule. The settings for cues were chosen on those that `halves` puts first: tune on no others.
 */
export function untunedQueries(): (Query & { set: string })[] {
  return splitLines(Deno.readTextFileSync(new URL("untuned.tsv", import.meta.url)).trim()).map((line, at) => {
    const [set = "", rule = "", query = ""] = line.split("\t");
    const expected = rule === "-" ? null : rule;
    return { id: `untuned ${at}`, set, query, expected, ambiguous: set === "ambiguous", eligible: expected !== null };
  });
}

/** The corpus's ranked rules, as the index sees them after an import with their cues. */
export function corpusDocuments(): Fields[] {
  using box = new Sandbox();
  box.write({ "rules.jsonl": corpusWithCues() });
  const root = rootAt(box.dir);
  saveRules(root, readRules(box.path("rules.jsonl")).rules);
  const ledger = readLedger(root);
  const rules = ledger.rules.map((rule) => ({ ...rule, root, store: "project", name: rule.id, since: "" } as const));
  return entriesOf({ ledgers: [ledger], rules }, box.dir).entries.flatMap(({ fields }) => fields ? [fields] : []);
}

/** Every other query of each kind: those that the settings for cues were chosen on, and those that were held out. */
export function halves<One extends Query>(queries: readonly One[]): [tuned: One[], heldOut: One[]] {
  const kinds = [queries.filter(({ eligible }) => eligible), queries.filter(({ expected }) => expected === null)];
  const half = (parity: number): One[] => kinds.flatMap((kind) => kind.filter((_, at) => at % 2 === parity));
  return [half(0), half(1)];
}

export function ask(documents: readonly Fields[], queries: readonly Query[]): Outcome[] {
  const index = buildIndex(documents, WEIGHTS);
  return queries.map((one) => {
    const all = search(index, one.query, { abstain: false });
    const { fitting: kept, near } = judge(index, one.query);
    const rankIn = (matches: typeof all): number =>
      matches.findIndex(({ position }) => documents[position]!.id === one.expected) + 1;
    const fit = Math.max(0, ...all.map(({ fit }) => fit));
    return {
      ...one,
      rank: rankIn(all),
      rankAbstaining: rankIn(kept),
      injected: kept.length > 0,
      named: near && documents[near.position]!.id,
      fit,
    };
  });
}

/** Deals the rules into stores of about `size`. Each gets the queries for its rules, and every negative. */
export function askSmallStores(documents: readonly Fields[], queries: readonly Query[], size: number): Outcome[] {
  const stores = Math.round(documents.length / size);
  return Array.from({ length: stores }, (_, store) => documents.filter((_, at) => at % stores === store))
    .flatMap((own) => ask(own, queries.filter(({ expected }) => !expected || own.some(({ id }) => id === expected))));
}

export function mean(outcomes: readonly Outcome[], value: (outcome: Outcome) => number | boolean): number {
  return outcomes.reduce((sum, outcome) => sum + Number(value(outcome)), 0) / outcomes.length;
}

/** Each outcome as it would be had the other folds chosen the threshold, for most hits less false injections. */
export function crossValidate(outcomes: readonly Outcome[]): Outcome[] {
  const thresholds = Array.from({ length: FOLDS }, (_, fold) => {
    const training = outcomes.filter((_, at) => at % FOLDS !== fold);
    const answered = training.filter(({ eligible }) => eligible);
    const unanswered = training.filter(({ expected }) => expected === null);
    const merit = (least: number): number =>
      mean(answered, ({ rank, fit }) => rank > 0 && fit >= least) - mean(unanswered, ({ fit }) => fit >= least);
    return answered.map(({ fit }) => fit).reduce((best, fit) => merit(fit) > merit(best) ? fit : best);
  });
  return outcomes.map((outcome, at) => {
    const injected = outcome.fit >= thresholds[at % FOLDS]!;
    return { ...outcome, injected, rankAbstaining: injected ? outcome.rank : 0 };
  });
}
