import { sumOf } from "@std/collections/sum-of";
import { signed, twoPlaces } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import { asksOnlyForFacts, ONLY_READ } from "../../core/cases/draft/graders.ts";
import type { Arm } from "../../core/measure/counts.ts";
import type { Conditions } from "../../core/measure/keys.ts";
import { measurePlain, plainOrders, type PlainResult, type PlainSummary } from "../../core/measure/plain.ts";
import { updateLatest } from "../../core/measure/results_folder.ts";
import { judgesPerRun, meetsThreshold, type Run } from "../../core/measure/run.ts";
import type { Session } from "../../core/measure/session.ts";
import { EXIT } from "../command.ts";
import { print, printJson } from "../output.ts";
import { type Cell, printTable } from "../table.ts";
import { armsJson, printLeftOut, type Reporting, spendOn, type Suite } from "./prepare.ts";
import { incompleteJson } from "./session.ts";

function unmeasuredCell({ unmeasured, unmeasured_detail }: PlainSummary, arm: Arm): Cell {
  const detail = unmeasured_detail[arm] ?? "stopped before its first run";
  return { text: `UNMEASURED (${unmeasured[arm]} run(s) ${arm} the rule: ${detail})`, color: "yellow" };
}

function verdictCell(summary: PlainSummary, runs: readonly Run[], { threshold, ablate }: Conditions): Cell {
  if (summary.unchecked_reason) return { text: `UNCHECKED, ${summary.unchecked_reason}`, color: "yellow" };
  if (summary.with === null) return unmeasuredCell(summary, "with");
  if (!meetsThreshold(summary.with, threshold)) return { text: "FAIL", color: "red" };
  if (ablate === "none") return { text: "pass", color: "green" };
  if (summary.delta === null) return unmeasuredCell(summary, "without");
  if (summary.delta <= 0) return { text: "INERT, as good without the rule", color: "cyan" };
  if (asksOnlyForFacts(runs.map(({ trial }) => trial.case))) return `passes with it (${ONLY_READ})`;
  return { text: "earns its place", color: "green" };
}

function printResults(results: readonly PlainResult[], conditions: Conditions): void {
  const ablating = conditions.ablate !== "none";
  printTable(
    [
      { title: "case", width: 36 },
      { title: "with", width: 6, align: "right" },
      { title: "without", width: 9, align: "right" },
      { title: "delta", width: 7, align: "right" },
      { title: "verdict", gap: 2 },
    ],
    results.map(({ name, summary, runs }) => [
      name,
      twoPlaces(summary.with),
      ...ablating ? [twoPlaces(summary.without), signed(summary.delta)] : ["-", "-"],
      verdictCell(summary, runs, conditions),
    ]),
  );
}

/** `run` with a fixed count of runs. Returns the exit code. */
export async function runPlain(suite: Suite, runs: number | undefined, flags: Reporting): Promise<number> {
  const { ledger: { root }, conditions } = suite;
  const ablating = conditions.ablate !== "none";
  const orders = plainOrders(suite.runnable, runs);
  const mostJudgeCalls = sumOf(orders, ({ trial }) => judgesPerRun([trial]));
  const unchecked = new Map(suite.unchecked.map(({ name, reason }) => [name, reason]));
  const measure = (session: Session): Promise<PlainResult[]> => measurePlain(session, suite.trials, orders, unchecked);
  const spent = await spendOn(suite, orders.length, mostJudgeCalls, measure);
  if (!spent) return EXIT.done;
  const { session, result: results } = spent;
  // What a call that was cut short has to say must not replace a whole earlier result.
  if (ablating && !flags.json && !session.halted) updateLatest(root, results);

  // A case that the cap or an outage left with no run has no result, and is a hole all the same.
  const unmeasured = suite.trials.length - results.filter(({ summary }) => summary.with !== null).length;
  if (flags.json) {
    printJson<"run">({
      cases: results.map(({ name, summary, runs }) => {
        const arms = armsJson(runs);
        return { name, summary, arms: ablating ? arms : { with: arms.with } };
      }),
      ...incompleteJson(session.cap),
      ...suite.skipped.length > 0 && { skipped: suite.skipped },
      ...suite.targets.foreign.length > 0 && { foreign: suite.targets.foreign },
    });
  } else {
    printResults(results, conditions);
    printLeftOut(suite);
    if (unmeasured > 0) print(`${unmeasured} case(s) unmeasured, which is not a pass.`, "yellow");
    print(`\n${count(session.finished, "run")}, cost ${session.cap.total}. run --decide reaches verdicts.`);
  }
  if (session.outage) return EXIT.unmeasured;
  const failed = results.some(({ summary }) =>
    summary.with !== null && !meetsThreshold(summary.with, conditions.threshold)
  );
  return failed || (flags["fail-on-unmeasured"] && unmeasured > 0) ? EXIT.finding : EXIT.done;
}
