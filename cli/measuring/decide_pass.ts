import { chance, dollars } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import { type Candidate, confirm, mostConfirmingRuns, needsConfirming } from "../../core/measure/confirm.ts";
import { ARMS, perArm } from "../../core/measure/counts.ts";
import { decide, type Decision, decisionOf, mostRuns } from "../../core/measure/decide.ts";
import { caseSummaries } from "../../core/measure/decision_summary.ts";
import { updateLatest } from "../../core/measure/latest.ts";
import type { Plan, Verdict } from "../../core/measure/plan.ts";
import { inArm, type Run } from "../../core/measure/run.ts";
import { subjectsOf } from "../../core/measure/subject.ts";
import type { Review } from "../../core/prune/review.ts";
import { isHandWritten, reviewLatest, runnableCandidates } from "../../core/prune/to_confirm.ts";
import { EXIT } from "../command.ts";
import { type Color, note, print, printJson } from "../output.ts";
import { type Cell, printTable } from "../table.ts";
import { type Pass, printLeftOut } from "./pass.ts";
import { armsJson } from "./run_json.ts";
import { announce, judgesPerRun, spend } from "./session.ts";

const VERDICT_CELLS: Record<Exclude<Verdict, "undecided">, { text: string; color: Color }> = {
  "keep": { text: "earns its place", color: "green" },
  "harmful": { text: "HARMFUL, worse with the rule", color: "red" },
  "inert": { text: "INERT, passes without the rule", color: "cyan" },
  "inert-fail": { text: "INERT-FAIL, fails either way", color: "yellow" },
};

function firstFailure(runs: readonly Run[]): string {
  return runs.find((run) => run.failure)?.failure?.reason ?? "too many earlier runs gave no answer";
}

function verdictCell({ reading: { verdict }, status, why, runs }: Decision): Cell {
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

function unmeasuredIn(runs: readonly Run[]): object {
  return perArm((arm) => inArm(runs, arm).filter((run) => run.failure).length);
}

/** Stores the verdicts, and reviews the rules that they let go. A shard sees too few of them to confirm any. */
function record(pass: Pass, plan: Plan, decisions: readonly Decision[]): { review: Review | null; set: Candidate[] } {
  updateLatest(pass.spending.root, decisions.flatMap((decision) => caseSummaries(decision, plan, pass.clientModel)));
  if (pass.sharded) return { review: null, set: [] };
  const review = reviewLatest(pass.ledger, pass.targets, pass.history, pass.conditions.model, () => null);
  const all = runnableCandidates(review.candidates, pass.runnable);
  // An unattended prune leaves hand-written rules in place, so the others are confirmed on a file that still has them.
  const integrated = all.filter(({ placed }) => !isHandWritten(placed));
  return { review, set: integrated.length > 0 ? integrated : all };
}

/** `run --decide`. Returns the exit code. */
export async function decidePass(pass: Pass, plan: Plan, budget: number = Infinity): Promise<number> {
  const { history } = pass;
  const subjects = subjectsOf(pass.runnable);
  const measuring = mostRuns(plan, history, subjects);
  const confirming = !pass.sharded && (measuring > 0 ||
    needsConfirming(history, record(pass, plan, subjects.map((subject) => decisionOf(subject, plan, history))).set));
  const most = Math.min(budget, measuring + (confirming ? mostConfirmingRuns(subjects.length) : 0));
  const spending = { ...pass.spending, budget: most };
  announce(spending, pass.conditions.model, most * judgesPerRun(pass.runnable));
  const { runner, result: { decisions, nothingMeasured, confirmations } } = await spend(spending, async (runner) => {
    const decided = await decide(runner, history, subjects, plan);
    return { ...decided, confirmations: await confirm(runner, history, record(pass, plan, decided.decisions).set) };
  });
  const { review, set } = record(pass, plan, decisions);
  const confirmed = review?.removals.filter(({ placed }) => set.some((one) => one.placed === placed)) ?? [];
  const unconfirmed =
    review?.kept.filter(({ finding }) => finding.subjects && finding.placed?.rule.status !== "pinned") ?? [];

  const runs = [...decisions.flatMap((decision) => decision.runs), ...confirmations];
  const stopped = runner.outage !== null || nothingMeasured;
  if (nothingMeasured && !runner.outage) note(`stopped: no run could be measured (${firstFailure(runs)}).`);
  if (pass.json) {
    printJson({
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
      confirmation: {
        runs: confirmations.length,
        confirmed: confirmed.map(({ placed }) => placed.rule.id),
        unconfirmed: unconfirmed.map(({ rule, why }) => ({ rule, why })),
      },
      cost_usd: Number(runner.costUsd.toFixed(6)),
    });
  } else {
    printDecisions(decisions);
    for (const { name, reason } of pass.unchecked) print(`UNCHECKED ${name}: ${reason}`, "yellow");
    printLeftOut(pass);
    const ids = confirmed.map(({ placed }) => placed.rule.id).join(", ");
    const extra = confirmations.length > 0 ? ` (${count(confirmations.length, "confirming run")})` : "";
    if (ids) print(`confirmed on the file that deleting would leave: ${ids}${extra}`);
    for (const { rule, why } of unconfirmed) print(`${rule} is ${why}`, "yellow");
    print(`\nsessions started: ${runs.length}\ncost: ${dollars(runner.costUsd)}`);
  }
  if (stopped) return EXIT.unmeasured;
  const holes = pass.unchecked.length > 0 || decisions.some(({ status }) => status === "unmeasurable");
  return pass.failOnUnmeasured && holes ? EXIT.finding : EXIT.done;
}
