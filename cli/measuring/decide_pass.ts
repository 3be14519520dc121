import { chance } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import { listCases } from "../../core/cases/discover.ts";
import { asksOnlyForFacts, ONLY_READ } from "../../core/cases/draft/graders.ts";
import { NEEDS_TOOLS } from "../../core/cases/draft/tool_use.ts";
import { ARMS, type PerArm, perArm } from "../../core/measure/counts.ts";
import type { Decision } from "../../core/measure/decide.ts";
import { caseSummaries } from "../../core/measure/latest.ts";
import type { Plan, Verdict } from "../../core/measure/plan.ts";
import { inArm, judgesPerRun, type Run } from "../../core/measure/run.ts";
import type { Runner } from "../../core/measure/runner.ts";
import { subjectsOf } from "../../core/measure/subject.ts";
import type { Trial } from "../../core/measure/trial.ts";
import {
  type Confirmation,
  confirmationOf,
  mostRunsOf,
  reviewPass,
  toConfirm,
} from "../../core/measure/prune/deciding.ts";
import { citedBy } from "../../core/measure/prune/orphans.ts";
import { needsRepository } from "../../core/measure/prune/proof.ts";
import { EXIT } from "../command.ts";
import { type Color, note, print, printJson } from "../output.ts";
import { type Cell, printTable } from "../table.ts";
import type { Json } from "../json.ts";
import { type Pass, printLeftOut } from "./prepare.ts";
import { armsJson } from "./run_json.ts";
import { agreeToRuns, incompleteJson, spend } from "./session.ts";
import { Session } from "../../core/measure/session.ts";

interface Outcome {
  decisions: Decision[];
  confirmation: Confirmation;
  /** This call's, confirming runs included. */
  runs: Run[];
  runner: Runner;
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

function verdictCell({ subject, reading: { verdict }, status, why, runs }: Decision): Cell {
  if (verdict === "keep" && asksOnlyForFacts(subject.trials.map((trial) => trial.case))) return `keep (${ONLY_READ})`;
  if (verdict !== "undecided") return VERDICT_CELLS[verdict];
  if (status === "unmeasurable") return { text: `UNMEASURABLE (${firstFailure(runs)})`, color: "yellow" };
  return `undecided (${why ?? (status === "budget" ? "out of budget" : "stopped")})`;
}

function printDecisions(decisions: readonly Decision[]): void {
  printTable(
    [{ width: 36 }, { width: 12 }, { width: 15 }, { width: 16 }, {}],
    decisions.map((decision) => [
      decision.subject.name,
      ...ARMS.map((arm) => `${arm} ${decision.tallies[arm].passes}/${decision.tallies[arm].measured}`),
      `P(helps) ${chance(decision.reading.p_helps)}`,
      verdictCell(decision),
    ]),
  );
}

function unmeasuredIn(runs: readonly Run[]): PerArm<number> {
  return perArm((arm) => inArm(runs, arm).filter((run) => run.failure).length);
}

function printOutcome(pass: Pass, { decisions, confirmation, runs }: Outcome): void {
  printDecisions(decisions);
  for (const { name, reason } of pass.unchecked) print(`UNCHECKED ${name}: ${reason}`, "yellow");
  printLeftOut(pass);
  const ids = confirmation.confirmed.join(", ");
  const extra = confirmation.runs > 0 ? ` (${count(confirmation.runs, "confirming run")})` : "";
  if (ids) print(`confirmed on the file that deleting would leave: ${ids}${extra}`);
  for (const { rule, why } of confirmation.unconfirmed) print(`kept ${rule}: ${why}`, "yellow");
  print(`\nsessions started: ${runs.length}\ncost: ${pass.spending.spender.cap.total}`);
}

function outcomeJson(pass: Pass, plan: Plan, budget: number, outcome: Outcome): Json["run --decide"] {
  const { decisions, confirmation, runs, runner, stopped } = outcome;
  return {
    cases: decisions.flatMap((decision) => caseSummaries(decision, plan, pass.clientModel))
      .map(({ name, summary, runs }) => ({ name, summary, unmeasured: unmeasuredIn(runs), arms: armsJson(runs) })),
    skipped: pass.skipped,
    unchecked: pass.unchecked,
    foreign: pass.targets.foreign,
    sessions: runs.length,
    budget: Number.isFinite(budget) ? budget : null,
    unmeasured: unmeasuredIn(runs),
    stopped: stopped ? "unmeasured" : null,
    outage: runner.outage && { kind: runner.outage.outage, resets_at: runner.outage.resetsAt ?? null },
    confirmation,
    cost_usd: Number(runner.costUsd.toFixed(6)),
    ...incompleteJson(pass.spending.spender.cap),
  };
}

/** No verdict of runs with no tools could delete a rule about using them, so none is paid for. */
function leaveOutToolRules(pass: Pass): void {
  const cases = listCases(pass.ledger.root);
  const waits = ({ cited }: Trial): boolean =>
    cited.length > 0 && cited.every((placed) => needsRepository(placed, citedBy(placed, cases)));
  const waiting = new Set(pass.runnable.filter(waits));
  pass.runnable = pass.runnable.filter((trial) => !waiting.has(trial));
  for (const trial of waiting) {
    pass.skipped.push({ name: trial.case.name, kind: "needs-repository", reason: NEEDS_TOOLS });
  }
}

/** Reaches verdicts, stores them, and confirms the deletions that they allow. Null on a no. Stdout is untouched. */
export async function decideAndConfirm(pass: Pass, plan: Plan, budget: number): Promise<Outcome | null> {
  const { ledger: { root }, conditions, clientModel, history } = pass;
  const session = new Session({ root, conditions, clientModel, plan }, history);
  leaveOutToolRules(pass);
  const subjects = subjectsOf(pass.runnable);
  const spending = { ...pass.spending, budget: Math.min(budget, mostRunsOf(session, pass, subjects)) };
  if (!await agreeToRuns(spending, spending.budget * judgesPerRun(pass.runnable), pass.ask)) return null;
  const { runner, result: { decisions, nothingMeasured, confirmations } } = await spend(spending, async (runner) => {
    const decided = await session.decide(runner, subjects);
    const candidates = toConfirm(pass, reviewPass(session, pass));
    return { ...decided, confirmations: await session.confirm(runner, candidates) };
  });
  const confirmation = confirmationOf(pass, reviewPass(session, pass), confirmations.length);
  const runs = [...decisions.flatMap((decision) => decision.runs), ...confirmations];
  const stopped = runner.outage !== null || nothingMeasured;
  if (nothingMeasured && !runner.outage) note(`stopped: no run could be measured (${firstFailure(runs)}).`);
  return { decisions, confirmation, runs, runner, stopped };
}

/** `run --decide`. Returns the exit code. */
export async function decidePass(pass: Pass, plan: Plan, budget: number = Infinity): Promise<number> {
  const outcome = await decideAndConfirm(pass, plan, budget);
  if (!outcome) return EXIT.done;
  const { decisions, stopped } = outcome;
  if (pass.json) printJson<"run --decide">(outcomeJson(pass, plan, budget, outcome));
  else printOutcome(pass, outcome);
  if (stopped) return EXIT.unmeasured;
  const holes = pass.unchecked.length > 0 || decisions.some(({ status }) => status === "unmeasurable");
  return pass.failOnUnmeasured && holes ? EXIT.finding : EXIT.done;
}
