// The two forms of `report`. Every value is a count, a time, a door's name or a case's number.
import { signed, twoPlaces } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import { utcStamp } from "../../core/base/time.ts";
import { ARMS, storedCounts } from "../../core/measure/counts.ts";
import { VERDICTS } from "../../core/measure/plan.ts";
import type { CaseCounts, CaseResult } from "../../core/inspect/report/cases.ts";
import type { CorrectionCounts } from "../../core/inspect/report/corrections.ts";
import type { RefusalCounts } from "../../core/inspect/report/refusals.ts";
import type { Span } from "../../core/base/logged_time.ts";
import { print } from "../output.ts";
import { printTable } from "../table.ts";
import type { CaseJson, DatedJson, Json } from "../json.ts";

/** Null when there is no such file. */
export type Part<Counts> = (Counts & { malformed: number }) | null;

interface Life {
  corrections: Part<CorrectionCounts>;
  refusals: Part<RefusalCounts>;
  cases: Part<CaseCounts>;
}

function stamp(time: number | null): string | null {
  return time === null ? null : utcStamp(new Date(time));
}

function verdictCounts({ latest }: CaseCounts): [string, number][] {
  return VERDICTS.map((name): [string, number] => [name, latest.filter(({ verdict }) => verdict === name).length])
    .filter(([, cases]) => cases > 0);
}

function caseJson({ time, tallies, verdict, ...figures }: CaseResult): CaseJson {
  const counts = tallies ? storedCounts(tallies) : { passes: null, measured: null, attempted: null };
  return { ...figures, ts: stamp(time), ...counts, verdict };
}

export function lifeJson({ corrections, refusals, cases }: Life): Json["report"] {
  const dated = ({ count, span }: { count: number; span: Span }): DatedJson => ({
    count,
    first_at: stamp(span.first),
    last_at: stamp(span.last),
  });
  return {
    corrections: corrections && {
      ...dated(corrections),
      tagged: corrections.tagged,
      distinct_tags: corrections.distinctTags,
      cased: corrections.cased,
      promoted: corrections.promoted,
      malformed: corrections.malformed,
    },
    refusals: refusals && {
      ...dated(refusals),
      took_effect: refusals.tookEffect,
      by_door: refusals.byDoor,
      malformed: refusals.malformed,
    },
    cases: cases && {
      measured: cases.measured,
      unmeasured: cases.unmeasured,
      latest: cases.latest.map(caseJson),
      verdicts: Object.fromEntries(verdictCounts(cases)),
      malformed: cases.malformed,
    },
  };
}

function day(time: number | null): string {
  return stamp(time)?.slice(0, 10) ?? "-";
}

function period({ first, last }: Span): string {
  return first === null ? "" : `, ${day(first)} to ${day(last)}`;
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
    cases.latest.map(({ tallies, ...one }) => [
      one.case,
      ...ARMS.map((arm) => twoPlaces(one[arm]) + (tallies ? ` (${tallies[arm].passes}/${tallies[arm].measured})` : "")),
      signed(one.delta),
      `${one.runs ?? "-"}`,
      day(one.time),
      one.verdict ?? "-",
    ]),
  );
  const verdicts = verdictCounts(cases).map(([name, amount]) => `${amount} ${name}`);
  if (verdicts.length > 0) print(`verdicts: ${verdicts.join(", ")}`);
}

export function printLife({ corrections, refusals, cases }: Life): void {
  if (corrections) {
    printCounts(count(corrections.count, "correction") + period(corrections.span), [
      ["tagged", corrections.tagged],
      ["distinct tags", corrections.distinctTags],
      ["with a case", corrections.cased],
      ["promoted into a rule", corrections.promoted],
    ]);
  } else print("No ledger yet: trimwrit log records a correction.");
  print();
  if (refusals) {
    const title = `${count(refusals.count, "refusal")}${period(refusals.span)}, ${refusals.tookEffect} took effect`;
    printCounts(title, refusals.byDoor);
  } else print("No refusal log yet: trimwrit gate --list shows the gates.");
  print();
  if (cases) printCases(cases);
  else print("No history yet: trimwrit run measures the cases.");
}
