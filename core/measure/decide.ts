// The strategy for cases: it runs each subject in rounds until its counts decide, adding to the runs in the history.
import { sumOf } from "@std/collections/sum-of";
import { utcStamp } from "../base/time.ts";
import type { Ledger } from "../rules/ledger/ledger.ts";
import { assess, type Assessment, CONTROL_RUNS, RUNS_PER_PROMPT, STUCK_STREAK } from "./assess.ts";
import { type Candidate, mostConfirmingRuns, needsConfirming } from "./confirm.ts";
import { addTallies, ARMS, passRates, type PerArm, perArm, storedCounts, type Tally, unanswered } from "./counts.ts";
import { deletedAsInert } from "./earlier.ts";
import { type History, READING } from "./history.ts";
import { type Plan, planFields } from "./plan.ts";
import { chancesOf } from "./posterior.ts";
import { updateLatest } from "./results_folder.ts";
import {
  costOf,
  historyLine,
  inArm,
  readingFields,
  type Run,
  runCases,
  storedConditions,
  tallyOf,
  trialFields,
} from "./run.ts";
import type { Session } from "./session.ts";
import { type Subject, talliesOf } from "./subject.ts";
import { planOf } from "./summaries.ts";
import type { Trial } from "./trial.ts";

/** Why a subject is run no further. */
type Status = "decided-earlier" | "exhausted-earlier" | "unmeasurable" | "ran" | "budget" | "stopped";

export interface Decision extends Assessment {
  subject: Subject;
  /** `budget` for as long as it is open. */
  status: Status;
  /** All of its runs, earlier invocations' too. */
  tallies: PerArm<Tally>;
  /** This invocation's runs. */
  runs: Run[];
}

interface Decisions {
  decisions: Decision[];
  /** Whether it stopped because nothing at all could be measured. */
  nothingMeasured: boolean;
}

export function isOpen({ status }: Decision): boolean {
  return status === "budget";
}

function isStuck(runs: readonly Run[]): boolean {
  return ARMS.some((arm) => {
    const last = inArm(runs, arm).slice(-STUCK_STREAK);
    return last.length === STUCK_STREAK && last.every((run) => run.failure && !run.failure.outage);
  });
}

/** Whole rounds, in name order, up to the first subject that does not fit. */
function admitInOrder(open: readonly Decision[], left: number): Decision[] {
  let promised = 0;
  return open.filter(({ orders }) => (promised += orders.length) <= left);
}

/** The subjects with the fewest expected runs per verdict, as many as what is left can be expected to finish. */
function admitNearest(open: readonly Decision[], left: number, plan: Plan): Decision[] {
  const ranked = open.map((decision) => {
    const { tallies, orders } = decision;
    const outlook = plan.outlook!(tallies);
    const runs = Math.max(outlook.runs, orders.length);
    // Without this, a case that gives no answer would be first in line, and end one call after another.
    return { decision, runs, price: (runs + unanswered(tallies)) / Math.max(outlook.chance, 1e-6) };
  }).sort((a, b) => a.price - b.price);
  let promised = 0;
  return ranked.filter(({ runs }, rank) => (promised += runs) <= left || rank === 0).map(({ decision }) => decision);
}

function equal(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export class CaseDecider {
  /** `clientModel` is what the user's own client uses today, or null when that cannot be told. */
  constructor(readonly history: History, readonly plan: Plan, readonly clientModel: string | null) {}

  /** Where the stored runs leave a subject. `runs` are those of them that this invocation made. */
  decisionOn(subject: Subject, runs: Run[] = []): Decision {
    const assessment = assess(subject, this.plan, this.history);
    const tallies = talliesOf(this.history, subject.trials);
    const decision = { ...assessment, subject, tallies, runs };
    if (assessment.orders.length > 0) {
      const stuck = isStuck(runs) || ARMS.some((arm) => tallies[arm].stuck >= this.plan.maxRuns);
      return { ...decision, status: stuck ? "unmeasurable" : "budget" };
    }
    if (runs.length > 0) return { ...decision, status: "ran" };
    return { ...decision, status: assessment.verdict === "undecided" ? "exhausted-earlier" : "decided-earlier" };
  }

  /** The most runs that deciding the subjects, and then confirming the `candidates` that this gives, can take. */
  mostRuns(ledger: Ledger, subjects: readonly Subject[], candidates: (() => Candidate[]) | null): number {
    let deciding = 0;
    for (const { subject: { trials }, tallies } of subjects.map((one) => this.decisionOn(one)).filter(isOpen)) {
      for (const arm of ARMS) deciding += Math.max(0, this.plan.maxRuns - tallies[arm].measured);
      const checks = trials.filter((trial) => trials.length > 1 || trial.case.drafted).length;
      // One more round is for runs that give no answer.
      deciding += checks * (CONTROL_RUNS + RUNS_PER_PROMPT) + STUCK_STREAK;
    }
    const confirms = candidates && (deciding > 0 || needsConfirming(this.history, candidates()));
    return deciding + (confirms ? mostConfirmingRuns(subjects.length + deletedAsInert(ledger).length) : 0);
  }

  /**
   * Decides the subjects, leaving `reserve` runs of the budget, and records where they end. What a round holds depends
   * on the counts alone, never on `--jobs`.
   */
  async decide(session: Session, subjects: readonly Subject[], reserve: number = 0): Promise<Decisions> {
    const { plan, history, clientModel } = this;
    const { signal } = session.options;
    let decisions = subjects.map((subject) => this.decisionOn(subject));
    let nothingMeasured = false;
    let hasResult = decisions.some(({ orders }) => orders.length === 0);
    const subjectOf = new Map(subjects.flatMap((subject) => subject.trials.map((trial) => [trial.case, subject])));
    // Under a plan of whole rounds, the first subject that does not fit waits for the next call, with all after it.
    const waiting = new Set<Decision>();

    const readingWith = (run: Run): object => {
      const subject = subjectOf.get(run.trial.case)!;
      const before = talliesOf(history, subject.trials);
      const after = perArm((arm) => addTallies(before[arm], tallyOf(inArm([run], arm))));
      const basis = readingFields(run.trial, subject, plan, clientModel);
      hasResult ||= !run.failure;
      return {
        ...!run.trial.role && { verdict: plan.verdict(after), ...chancesOf(after, plan.margin), ...basis },
        // Until something has been measured, a run with no answer may not be its case's doing.
        ...!hasResult && { stopped: "unmeasured" },
      };
    };

    while (!nothingMeasured) {
      const open = decisions.filter((decision) => isOpen(decision) && !waiting.has(decision));
      const left = open.length === 0 ? 0 : session.left - reserve;
      if (left <= 0) break;
      const admitted = plan.outlook ? admitNearest(open, left, plan) : admitInOrder(open, left);
      if (!plan.outlook) open.slice(admitted.length).forEach((decision) => waiting.add(decision));
      const orders = admitted.flatMap(({ orders }) => orders).slice(0, left);
      const fresh = Map.groupBy(await runCases(session, orders, readingWith), (run) => subjectOf.get(run.trial.case));
      decisions = decisions.map((old) => {
        const runs = fresh.get(old.subject);
        return runs ? this.decisionOn(old.subject, [...old.runs, ...runs]) : old;
      });
      nothingMeasured = sumOf(decisions, ({ runs }) => runs.length) > 1 && !signal.aborted && !hasResult;
    }
    if (nothingMeasured || session.outage || signal.aborted) {
      for (const decision of decisions) if (isOpen(decision) && !waiting.has(decision)) decision.status = "stopped";
    }
    this.record(decisions);
    return { decisions, nothingMeasured };
  }

  /** Makes these decisions what the history says of their cases. Runs say that themselves, so it seldom adds a line. */
  record(decisions: readonly Decision[]): void {
    const { history, plan, clientModel } = this;
    for (const { subject, tallies } of decisions) {
      const lines = subject.trials.filter((trial) => !this.#isRecorded(trial, subject)).map((trial) => ({
        ts: utcStamp(),
        ...historyLine(trial),
        ...readingFields(trial, subject, plan, clientModel),
        cost_usd: 0,
        role: READING,
      }));
      // With no run there is nothing to tell a teammate.
      if (tallies.with.attempted + tallies.without.attempted === 0) history.assume(lines);
      else history.append(lines);
    }
    updateLatest(history.root, decisions.flatMap((decision) => this.summaries(decision)));
  }

  /**
   * A decision as `latest.json` and `run --json` hold it: each case of a pool has the pool's verdict and counts.
   * `runs` are this invocation's runs of the case, without controls.
   */
  summaries(decision: Decision): { name: string; summary: Record<string, unknown>; runs: Run[] }[] {
    const { subject: { trials }, tallies, verdict, status, why } = decision;
    return trials.map((trial) => {
      const runs = decision.runs.filter((run) => run.trial.case === trial.case);
      const summary = {
        verdict,
        ...chancesOf(tallies, this.plan.margin),
        ...storedCounts(tallies),
        ...trialFields(trial),
        ...passRates(tallies),
        status,
        why,
        spent: runs.length,
        cost_usd: costOf(runs),
        ...trials.length > 1 && { pooled: trials.map((other) => other.case.name) },
        keys: trial.keys,
        ...trial.companyKey !== null && { company: trial.companyKey },
        conditions: storedConditions(trial),
        client_model: this.clientModel,
        ...planFields(this.plan),
      };
      return { name: trial.case.name, summary, runs: runs.filter((run) => !run.trial.role) };
    });
  }

  #isRecorded(trial: Trial, { trials }: Subject): boolean {
    const line = this.history.reading(trial.case.name);
    if (!line?.decided || !line.conditions) return false;
    return equal(line.pooled_keys ?? [line.keys], trials.map(({ keys }) => keys)) &&
      equal(planFields(planOf(line)), planFields(this.plan)) &&
      equal(line.conditions, storedConditions(trial)) &&
      (this.clientModel === null || line.client_model === this.clientModel);
  }
}
