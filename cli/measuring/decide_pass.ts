import { chance, dollars } from "../../core/base/numbers.ts";
import { ARMS, perArm } from "../../core/measure/counts.ts";
import { decide, type Decision, mostRuns } from "../../core/measure/decide.ts";
import { decisionSummary } from "../../core/measure/decision_summary.ts";
import { updateLatest } from "../../core/measure/latest.ts";
import type { Plan, Verdict } from "../../core/measure/plan.ts";
import { inArm, type Run } from "../../core/measure/run.ts";
import { EXIT } from "../command.ts";
import { type Color, note, print, printJson } from "../output.ts";
import { type Cell, printTable } from "../table.ts";
import { type Pass, printLeftOut } from "./pass.ts";
import { armsJson } from "./run_json.ts";
import { judgesPerRun, spend } from "./session.ts";

const VERDICT_CELLS: Record<Exclude<Verdict, "undecided">, { text: string; color: Color }> = {
  "keep": { text: "earns its place", color: "green" },
  "harmful": { text: "HARMFUL, worse with the rule", color: "red" },
  "inert": { text: "INERT, passes without the rule", color: "cyan" },
  "inert-fail": { text: "INERT-FAIL, fails either way", color: "yellow" },
};

function firstFailure(runs: readonly Run[]): string {
  return runs.find((run) => run.failure)?.failure?.reason ?? "too many earlier runs gave no answer";
}

function verdictCell({ reading: { verdict }, status, runs }: Decision): Cell {
  if (verdict !== "undecided") return VERDICT_CELLS[verdict];
  if (status === "unmeasurable") return { text: `UNMEASURABLE (${firstFailure(runs)})`, color: "yellow" };
  return `undecided (${status === "budget" ? "out of budget" : status === "stopped" ? "stopped" : "at the cap"})`;
}

function printDecisions(decisions: readonly Decision[]): void {
  printTable(
    [{ width: 36 }, { width: 12 }, { width: 15 }, { width: 16 }, {}],
    decisions.map((decision) => [
      decision.trial.case.name,
      ...ARMS.map((arm) => `${arm} ${decision.tallies[arm].passes}/${decision.tallies[arm].measured}`),
      `P(helps) ${chance(decision.reading.p_helps)}`,
      verdictCell(decision),
    ]),
  );
}

function unmeasuredIn(runs: readonly Run[]): object {
  return perArm((arm) => inArm(runs, arm).filter((run) => run.failure).length);
}

/** `run --decide`. Returns the exit code. */
export async function decidePass(pass: Pass, plan: Plan, budget: number = Infinity): Promise<number> {
  const { root, conditions } = pass.options;
  const most = Math.min(budget, mostRuns(plan, pass.history, pass.runnable));
  const { runner, result: { decisions, nothingMeasured } } = await spend(
    pass.options,
    {
      mostRuns: most,
      mostJudgeCalls: most * judgesPerRun(pass.runnable.map((trial) => trial.case)),
      quiet: pass.quiet,
    },
    (runner) => decide(runner, pass.history, pass.runnable, plan, budget),
  );
  const cases = decisions.map((decision) => ({
    name: decision.trial.case.name,
    summary: decisionSummary(decision, plan, conditions),
    unmeasured: unmeasuredIn(decision.runs),
    arms: armsJson(decision.runs, conditions),
  }));
  updateLatest(root, cases);

  const runs = decisions.flatMap((decision) => decision.runs);
  const stopped = runner.outage !== null || nothingMeasured;
  if (nothingMeasured && !runner.outage) note(`stopped: no run could be measured (${firstFailure(runs)}).`);
  if (pass.json) {
    printJson({
      cases,
      skipped: pass.skipped,
      unchecked: pass.unchecked,
      foreign: pass.foreign,
      sessions: runs.length,
      budget: Number.isFinite(budget) ? budget : null,
      unmeasured: unmeasuredIn(runs),
      stopped: stopped ? "unmeasured" : null,
      outage: runner.outage && { kind: runner.outage.outage, resets_at: runner.outage.resetsAt ?? null },
      cost_usd: Number(runner.costUsd.toFixed(6)),
    });
  } else {
    printDecisions(decisions);
    for (const { name, reason } of pass.unchecked) print(`UNCHECKED ${name}: ${reason}`, "yellow");
    printLeftOut(pass);
    print(`\nsessions started: ${runs.length}\ncost: ${dollars(runner.costUsd)}`);
  }
  if (stopped) return EXIT.unmeasured;
  const holes = pass.unchecked.length > 0 || decisions.some(({ status }) => status === "unmeasurable");
  return pass.failOnUnmeasured && holes ? EXIT.finding : EXIT.done;
}
