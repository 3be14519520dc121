import { orRefusal, Refusal } from "../../base/errors.ts";
import type { Action, Answer } from "../../host/client.ts";
import { compile } from "../grader.ts";
import { runSearches, type Search } from "../matcher.ts";
import { type Check, type Outcome, type Probe, probesOf, STEPS, type Test } from "./language.ts";
import { type Entry, stepsOf, type Trace, traceOf } from "./trace.ts";

interface Judgement {
  outcome: Outcome;
  /** Whether no later step of the run could change the outcome. */
  settled: boolean;
  /** Set when a pattern could not be run. The outcome is then `no occasion`: the run says nothing of the rule. */
  fault?: string;
  /** Set for a fact that was followed: the tokens that the model read before it used the fact. */
  searchTokens?: number;
}

/** For each probe, the places in the trace at which it matches. */
export type Hits = Map<Probe, number[]>;

/** An entry matches a probe when each of the probe's searches finds something in it. */
function searchesOf(probe: Probe, trace: Trace): (Search & { probe: Probe; places: number[] })[] {
  const places = [...trace.keys()].filter((at) => trace[at]!.in === probe.in);
  const inTexts = { probe, places, pattern: compile(probe.match, "m"), texts: places.map((at) => trace[at]!.text) };
  if (!probe.files) return [inTexts];
  return [inTexts, { ...inTexts, pattern: compile(probe.files, ""), texts: places.map((at) => trace[at]!.path ?? "") }];
}

/** Runs the probes of each test on its trace, all in one batch. A text says why a test's could not be run. */
export async function findHits(jobs: readonly [Test, Trace][], signal?: AbortSignal): Promise<(Hits | string)[]> {
  const plans = jobs.map(([test, trace]) => orRefusal(() => probesOf(test).flatMap((one) => searchesOf(one, trace))));
  const searches = plans.flatMap((plan, job) => plan instanceof Refusal ? [] : plan.map((one) => ({ job, ...one })));
  const found = Map.groupBy(await runSearches(searches, signal), ({ job }) => job);
  return plans.map((plan, job) => {
    if (plan instanceof Refusal) return plan.message;
    const hits: Hits = new Map();
    for (const result of found.get(job)!) {
      if ("fault" in result) return result.fault;
      const { probe, places } = result;
      const before = new Set(hits.get(probe) ?? places);
      hits.set(probe, places.filter((place, at) => result.hits[at] && before.has(place)));
    }
    return hits;
  });
}

/** What is forbidden breaks the rule whatever `when` finds, so that too narrow an occasion hides no breach. */
export function decide({ when, require, order, forbid }: Test, hits: Hits): Judgement {
  if (forbid && hits.get(forbid)!.length > 0) return { outcome: "broken", settled: STEPS.has(forbid.in) };
  const occasions = hits.get(when)!;
  if (occasions.length === 0) return { outcome: "no occasion", settled: false };
  if (!require) return { outcome: "followed", settled: false };
  const met = hits.get(require)!.some((at) =>
    order === "before" ? at <= occasions[0]! : order === "after" ? at >= occasions.at(-1)! : true
  );
  if (!met) return { outcome: "broken", settled: order === "before" };
  return { outcome: "followed", settled: !forbid && order !== "after" && STEPS.has(when.in) && STEPS.has(require.in) };
}

/** What the tools gave back before the fact was first used: in a step, in the edit of a file, or else at the end. */
function searchTokens(use: Entry, trace: Trace, actions: readonly Action[]): number {
  const step = use.action ??
    trace.find((entry) => entry.in === "edits" && entry.text === (use.path ?? use.text))?.action;
  return actions.slice(0, step).reduce((sum, { resultTokens = 0 }) => sum + resultTokens, 0);
}

/** One judgement for each check, in order. A run that was ended early speaks only for what was settled. */
export async function judgeChecks(
  checks: readonly Check[],
  answer: Answer,
  signal?: AbortSignal,
): Promise<Judgement[]> {
  const trace = traceOf(answer);
  const found = await findHits(checks.map((check) => [check, trace]), signal);
  return found.map((hits, at): Judgement => {
    if (typeof hits === "string") return { outcome: "no occasion", settled: false, fault: hits };
    const check = checks[at]!;
    const judgement = decide(check, hits);
    if (answer.work?.endedEarly && !judgement.settled) return { outcome: "no occasion", settled: false };
    if (!check.fact || !check.require || judgement.outcome !== "followed") return judgement;
    const use = trace[hits.get(check.require)![0]!]!;
    return { ...judgement, searchTokens: searchTokens(use, trace, answer.work?.actions ?? []) };
  });
}

/** Whether a run under way may be ended, since nothing that it could still do would change any of these checks. */
export async function isSettled(
  checks: readonly Check[],
  soFar: readonly Action[],
  signal?: AbortSignal,
): Promise<boolean> {
  const trace = stepsOf(soFar);
  const found = await findHits(checks.map((check) => [check, trace]), signal);
  return found.every((hits, at) => typeof hits !== "string" && decide(checks[at]!, hits).settled);
}

function median(values: readonly number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/**
 * Whether a fact that the model finds anyway is worth its line, from the `searchTokens` of one task's runs with the line
 * and without it. The search for other removed rules is counted too, which errs toward keeping. So does a lack of runs with it.
 */
export function costsMoreToFind(withLine: readonly number[], without: readonly number[], lineTokens: number): boolean {
  return without.length > 0 && median(without) - (withLine.length > 0 ? median(withLine) : 0) > lineTokens;
}
