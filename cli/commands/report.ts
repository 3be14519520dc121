// Every value is a count, a time, a door's name or a case's number.
import { Refusal } from "../../core/base/errors.ts";
import { historyPaths } from "../../core/measure/results_folder.ts";
import { type CaseCounts, countCases } from "../../core/inspect/report/cases.ts";
import { countCorrections } from "../../core/inspect/report/corrections.ts";
import { type Dated, Log } from "../../core/inspect/report/log.ts";
import { countRefusals } from "../../core/inspect/report/refusals.ts";
import { statOf, userPath } from "../../core/base/store/paths.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { refusalLog } from "../refusals.ts";
import { ARMS } from "../../core/measure/counts.ts";
import type { Json } from "../json.ts";
import { count } from "../../core/base/text.ts";
import { printTable } from "../table.ts";
import { signed, twoPlaces } from "../../core/base/numbers.ts";

/** A file that was named must be there. The usual one need not be. */
function open(named: string | undefined, ...usual: string[]): Log | null {
  if (named !== undefined) return new Log(userPath(Deno.cwd(), named));
  const [first, ...more] = usual.filter((path) => statOf(path));
  return first === undefined ? null : new Log(first, more);
}

function read<Counts>(log: Log | null, countIn: (log: Log) => Counts): Counts | null {
  const counts = log && countIn(log);
  log?.warnings.forEach(warn);
  return counts;
}

function day(stamp: string | null): string {
  return stamp?.slice(0, 10) ?? "-";
}

function period({ first_at, last_at }: Dated): string {
  return first_at === null ? "" : `, ${day(first_at)} to ${day(last_at)}`;
}

function printCounts(title: string, rows: readonly [string, number][]): void {
  print(title, "bold");
  printTable([{ gap: 2, width: 32 }, { align: "right", width: 6 }], rows.map(([name, amount]) => [name, `${amount}`]));
}

function printCases(cases: CaseCounts): void {
  const lines = `${count(cases.measured, "measured line")} of history and ${cases.unmeasured} unmeasured`;
  print(`${count(cases.latest.length, "case")}, from ${lines}`, "bold");
  if (cases.latest.length === 0) return;
  const figures = ["with", "without", "delta", "runs"].map((title) => ({ title, align: "right" as const, gap: 2 }));
  printTable(
    [{ title: "case" }, ...figures, { title: "last run", gap: 2 }, { title: "verdict", gap: 2 }],
    cases.latest.map(({ passes, measured, ...one }) => [
      one.case,
      ...ARMS.map((arm) => twoPlaces(one[arm]) + (passes && measured ? ` (${passes[arm]}/${measured[arm]})` : "")),
      signed(one.delta),
      `${one.runs ?? "-"}`,
      day(one.ts),
      one.verdict ?? "-",
    ]),
  );
  const verdicts = Object.entries(cases.verdicts).map(([name, amount]) => `${amount} ${name}`);
  if (verdicts.length > 0) print(`verdicts: ${verdicts.join(", ")}`);
}

function printReport({ corrections, refusals, cases }: Json["report"]): void {
  if (corrections) {
    printCounts(count(corrections.count, "correction") + period(corrections), [
      ["tagged", corrections.tagged],
      ["distinct tags", corrections.distinct_tags],
      ["with a case", corrections.cased],
      ["promoted into a rule", corrections.promoted],
    ]);
  } else print("No ledger yet: trimwrit log records a correction.");
  print();
  if (refusals) {
    const title = `${count(refusals.count, "refusal")}${period(refusals)}, ${refusals.took_effect} took effect`;
    printCounts(title, refusals.by_door);
  } else print("No refusal log yet: trimwrit gate --list shows the gates.");
  print();
  if (cases) printCases(cases);
  else print("No history yet: trimwrit run measures the cases.");
}

export default defineCommand({
  details: "It prints counts, dates, door names and case numbers, and never a correction's words, so it can be shared.",
  flags: {
    ledger: { type: "text", value: "FILE", help: "The ledger (default: the root's)" },
    refusals: { type: "text", value: "FILE", help: "A refusal log (default: the gates' own, for all your projects)" },
    history: { type: "text", value: "FILE", help: "The history of runs (default: the root's)" },
    json: JSON_FLAG,
  },
  example: "trimwrit report --json",
  async run({ flags, root }): Promise<void> {
    const ledger = open(flags.ledger, root.ledger);
    const refusals = open(flags.refusals, flags.refusals ?? await refusalLog(root));
    const history = open(flags.history, ...historyPaths(root));
    if (!ledger && !refusals && !history) {
      throw new Refusal(`there is no ledger at ${root.ledger}. Check --root, or start one with trimwrit log.`);
    }
    const report = {
      corrections: read(ledger, countCorrections),
      refusals: read(refusals, countRefusals),
      cases: read(history, (log) => countCases(root, log)),
    };
    if (flags.json) printJson<"report">(report);
    else printReport(report);
  },
});
