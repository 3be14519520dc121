import { chance, rounded } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import { listCases } from "../../core/cases/discover.ts";
import { asksOnlyForFacts, ONLY_READ } from "../../core/cases/draft/graders.ts";
import { NEEDS_TOOLS } from "../../core/cases/draft/tool_use.ts";
import { type Candidate, confirm, runnableCandidates } from "../../core/measure/confirm.ts";
import { ARMS } from "../../core/measure/counts.ts";
import { CaseDecider, type Decision } from "../../core/measure/decide.ts";
import type { Plan, Verdict } from "../../core/measure/plan.ts";
import { pHelps } from "../../core/measure/posterior.ts";
import { needsRepository } from "../../core/measure/prune/proof.ts";
import { isHandWritten, resultsOf, type Review, reviewRules } from "../../core/measure/prune/review.ts";
import { judgesPerRun, type Run, unmeasuredIn } from "../../core/measure/run.ts";
import type { Session } from "../../core/measure/session.ts";
import { subjectsOf } from "../../core/measure/subject.ts";
import { citedCases, type Trial } from "../../core/measure/trial.ts";
import { namedIn } from "../../core/rules/remove/may_go.ts";
import { EXIT } from "../command.ts";
import type { Json } from "../json.ts";
import { type Color, note, print, printJson } from "../output.ts";
import { type Cell, printTable } from "../table.ts";
import { armsJson, printLeftOut, type Reporting, spendOn, type Suite } from "./prepare.ts";
import { keptJson } from "./review.ts";
import { incompleteJson } from "./session.ts";

type Confirmation = Json["run --decide"]["confirmation"];

interface Outcome {
  decider: CaseDecider;
  decisions: Decision[];
  confirmation: Confirmation;
  /** This call's, confirming runs included. */
  runs: Run[];
  session: Session;
  /** By an outage, or because nothing could be measured. */
  stopped: boolean;
}

const VERDICT_CELLS: Record<Exclude<Verdict, "undecided">, { text: string; color: Color }> = {
  "keep": { text: "earns its place", color: "green" },
  "harmful": { text: "HARMFUL, worse with the rule", color: "red" },
  "inert": { text: "INERT, passes without the rule", color: "cyan" },
  "inert-fail": { text: "INERT-FAIL, fails either way", color: "yellow" },
};

function firstFailure(runs: readonly Run[]): string {
  return runs.find((run) => run.failure)?.failure?.reason ?? "too many earlier runs gave no answer";
}

function verdictCell({ subject, verdict, status, why, runs }: Decision): Cell {
  if (verdict === "keep" && asksOnlyForFacts(subject.trials.map((trial) => trial.case))) return `keep (${ONLY_READ})`;
  if (verdict !== "undecided") return VERDICT_CELLS[verdict];
  if (status === "unmeasurable") return { text: `UNMEASURABLE (${firstFailure(runs)})`, color: "yellow" };
  return `undecided (${why ?? (status === "budget" ? "out of budget" : "stopped")})`;
}

function rowOf(decision: Decision): Cell[] {
  const { subject, tallies } = decision;
  const counts = ARMS.map((arm) => `${arm} ${tallies[arm].passes}/${tallies[arm].measured}`);
  return [subject.name, ...counts, `P(helps) ${chance(pHelps(tallies))}`, verdictCell(decision)];
}

function printOutcome(suite: Suite, { decisions, confirmation, runs, session }: Outcome): void {
  printTable([{ width: 36 }, { width: 12 }, { width: 15 }, { width: 16 }, {}], decisions.map(rowOf));
  for (const { name, reason } of suite.unchecked) print(`UNCHECKED ${name}: ${reason}`, "yellow");
  printLeftOut(suite);
  const ids = confirmation.confirmed.join(", ");
  const extra = confirmation.runs > 0 ? ` (${count(confirmation.runs, "confirming run")})` : "";
  if (ids) print(`confirmed on the file that deleting would leave: ${ids}${extra}`);
  for (const { rule, why } of confirmation.unconfirmed) print(`kept ${rule}: ${why}`, "yellow");
  print(`\nsessions started: ${runs.length}\ncost: ${session.cap.total}`);
}

function outcomeJson(suite: Suite, budget: number, outcome: Outcome): Json["run --decide"] {
  const { decider, decisions, confirmation, runs, session, stopped } = outcome;
  return {
    cases: decisions.flatMap((decision) => decider.summaries(decision))
      .map(({ name, summary, runs }) => ({ name, summary, unmeasured: unmeasuredIn(runs), arms: armsJson(runs) })),
    skipped: suite.skipped,
    unchecked: suite.unchecked,
    foreign: suite.targets.foreign,
    sessions: runs.length,
    budget: Number.isFinite(budget) ? budget : null,
    unmeasured: unmeasuredIn(runs),
    stopped: stopped ? "unmeasured" : null,
    outage: session.outage && { kind: session.outage.outage, resets_at: session.outage.resetsAt ?? null },
    confirmation,
    cost_usd: rounded(session.cap.costUsd, 6),
    ...incompleteJson(session.cap),
  };
}

/** No verdict of runs with no tools could delete a rule about using them, so none is paid for. */
function leaveOutToolRules(suite: Suite): void {
  const cases = listCases(suite.ledger.root);
  const waits = ({ cited }: Trial): boolean =>
    cited.length > 0 && cited.every((placed) => needsRepository(placed, citedCases(placed.block.cases, cases)));
  const waiting = new Set(suite.runnable.filter(waits));
  suite.runnable = suite.runnable.filter((trial) => !waiting.has(trial));
  for (const trial of waiting) {
    suite.skipped.push({ name: trial.case.name, kind: "needs-repository", reason: NEEDS_TOOLS });
  }
}

/** The rules that the verdicts let go. Null in a shard, which sees too few of them. */
function reviewSuite({ ledger, targets, history, conditions, options }: Suite): Review | null {
  if (options.shard[1] > 1) return null;
  return reviewRules(ledger, targets, {
    results: resultsOf(history, conditions.model),
    // Deleting an orphan is prune's choice, and no part of what is confirmed here.
    spares: ({ kind }) => kind === "orphan" ? "an orphan" : null,
    // Confirming deletes nothing, so it covers a file that prune will want named.
    named: namedIn(ledger.root.dir, targets.files.map(({ path }) => path)),
  });
}

/** An unattended prune leaves hand-written rules in place, so the others are confirmed on a file that still has them. */
function toConfirm(suite: Suite, review: Review | null = reviewSuite(suite)): Candidate[] {
  const all = runnableCandidates(review?.candidates ?? [], suite.runnable);
  const integrated = all.filter(({ placed }) => !isHandWritten(placed));
  return integrated.length > 0 ? integrated : all;
}

function confirmationOf(suite: Suite, runs: number): Confirmation {
  const review = reviewSuite(suite);
  const tried = new Set(toConfirm(suite, review).map(({ placed }) => placed));
  const { removals = [], kept = [] } = review ?? {};
  return {
    runs,
    confirmed: removals.filter(({ placed }) => tried.has(placed)).map(({ placed }) => placed.rule.id),
    unconfirmed: keptJson(kept.filter(({ finding }) => finding.subjects && finding.placed?.rule.status !== "pinned")),
  };
}

/** Reaches verdicts, stores them, and confirms the deletions that they allow. Null on a no. Stdout is untouched. */
export async function decideAndConfirm(suite: Suite, plan: Plan, budget: number): Promise<Outcome | null> {
  const decider = new CaseDecider(suite.history, plan, suite.connected.clientModel);
  leaveOutToolRules(suite);
  const subjects = subjectsOf(suite.runnable);
  const candidates = (): Candidate[] => {
    decider.record(subjects.map((subject) => decider.decisionOn(subject)));
    return toConfirm(suite);
  };
  const most = Math.min(
    budget,
    decider.mostRuns(suite.ledger, subjects, suite.options.shard[1] > 1 ? null : candidates),
  );
  const spent = await spendOn(suite, most, most * judgesPerRun(suite.runnable), async (session) => {
    const decided = await decider.decide(session, subjects);
    return { ...decided, confirmations: await confirm(session, toConfirm(suite)) };
  });
  if (!spent) return null;
  const { session, result: { decisions, nothingMeasured, confirmations } } = spent;
  const confirmation = confirmationOf(suite, confirmations.length);
  const runs = [...decisions.flatMap((decision) => decision.runs), ...confirmations];
  if (nothingMeasured && !session.outage) note(`stopped: no run could be measured (${firstFailure(runs)}).`);
  return { decider, decisions, confirmation, runs, session, stopped: session.outage !== null || nothingMeasured };
}

/** `run --decide`. Returns the exit code. */
export async function runDecide(suite: Suite, plan: Plan, budget: number, flags: Reporting): Promise<number> {
  const outcome = await decideAndConfirm(suite, plan, budget);
  if (!outcome) return EXIT.done;
  const { decisions, stopped } = outcome;
  if (flags.json) printJson<"run --decide">(outcomeJson(suite, budget, outcome));
  else printOutcome(suite, outcome);
  if (stopped) return EXIT.unmeasured;
  const holes = suite.unchecked.length > 0 || decisions.some(({ status }) => status === "unmeasurable");
  return flags["fail-on-unmeasured"] && holes ? EXIT.finding : EXIT.done;
}
