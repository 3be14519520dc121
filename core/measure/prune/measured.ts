// What stored runs, of cases or of tasks, say against rules.
import { chance, percentUp, rounded, twoPlaces } from "../../base/numbers.ts";
import { compareText } from "../../base/text.ts";
import type { CaseFolder } from "../../cases/discover.ts";
import type { Placed } from "../../rules/files/rule_files.ts";
import { placeUnit } from "../../rules/units/units.ts";
import { countsOf, type PerArm, type Rate, ratesOf } from "../counts.ts";
import { failureBound } from "../posterior.ts";
import type { Summary } from "../stored.ts";
import type { TaskEvidence } from "../tasks/evidence.ts";
import type { UnitVerdict } from "../tasks/verdicts.ts";
import { citedCases, citing } from "../trial.ts";
import type { Finding } from "./orphans.ts";
import { proofOfInert, type ResultsToday } from "./proof.ts";

type Kind = "inert" | "inert-fail" | "harmful";

const MEANING: Record<Kind, string> = {
  "inert": "The case passes without the rule.",
  "inert-fail": "The case fails with the rule as it does without: rewrite one of them.",
  "harmful": "The case does worse with the rule: rewrite it.",
};

function countsText({ with: present, without }: PerArm<Rate>): string {
  return `${present.passes}/${present.measured} with, ${without.passes}/${without.measured} without`;
}

function kindOf({ verdict, decided, delta, without }: Summary, threshold: number): Kind | null {
  if (decided && verdict) return verdict === "keep" || verdict === "undecided" ? null : verdict;
  if (delta === null || without === null || delta > 0) return null;
  return without >= threshold ? "inert" : "inert-fail";
}

function describe(kind: Kind, summary: Summary, notInert: readonly string[]): { text: string; numbers: object } {
  const { verdict, passes, measured, p_helps, p_equivalent, without, delta } = summary;
  const decided = { verdict, passes, measured, p_helps, p_equivalent, held_by: notInert };
  if (!summary.decided || !passes || !measured || p_helps === null) {
    const text = `${twoPlaces(summary.with)} with, ${twoPlaces(without)} without. ${MEANING[kind]}`;
    return { text, numbers: summary.decided ? decided : { with: summary.with, without, delta } };
  }
  const rates = ratesOf({ passes, measured });
  const { conditions, margin } = summary;
  const setting = conditions
    ? ` on ${conditions.model}${conditions.threshold < 1 ? `, pass line ${conditions.threshold}` : ""}`
    : "";
  const text = `${countsText(rates)}, P(helps) ${chance(p_helps)}${setting}. ${MEANING[kind]}`;
  if (kind !== "inert") return { text, numbers: decided };
  const bound = failureBound(rates.without);
  return {
    text: `${text} A failure rate of up to ${percentUp(bound)} is not ruled out.`,
    numbers: { ...decided, failure_rate_bound: rounded(bound, 4), conditions, margin },
  };
}

/** A finding for each rule that cites a case whose numbers speak against it, by case name. A pool gives one. */
export function findMeasured(own: readonly Placed[], cases: readonly CaseFolder[], results: ResultsToday): Finding[] {
  const kindFor = (name: string): Kind | null => {
    const summary = results.summaries.get(name);
    return summary ? kindOf(summary, results.threshold) : null;
  };
  const reported = new Set<string>();
  return cases.map(({ name }) => name).sort(compareText).flatMap((name) => {
    const kind = kindFor(name);
    if (kind === null || reported.has(name)) return [];
    const summary = results.summaries.get(name)!;
    for (const other of summary.pooled ?? []) reported.add(other);
    return citing(own, name).map((placed): Finding => {
      const cited = citedCases(placed.block.cases, cases);
      // A rule goes only when every case that it cites is inert.
      const notInert = cited.map((other) => other.name).filter((other) => other !== name && kindFor(other) !== "inert");
      const { text, numbers } = describe(kind, summary, notInert);
      const detail = `case ${name}${summary.pooled ? ` (+${summary.pooled.length - 1})` : ""}: ${text}`;
      const finding = { kind, placed, case: name, detail, numbers };
      if (kind !== "inert") return { ...finding, kept: `${kind} calls for a rewrite` };
      if (notInert.length > 0) {
        return { ...finding, kept: `it also cites ${notInert.join(" and ")}, not decided inert` };
      }
      const proof = proofOfInert(placed, cited, results);
      return typeof proof === "string" ? { ...finding, kept: proof } : { ...finding, kept: null, subjects: proof };
    });
  });
}

/** Null for a verdict of tasks that says nothing against the unit. */
export function findingOnTasks(evidence: TaskEvidence, found: UnitVerdict): Finding | null {
  const { unit, unit: { rule }, verdict, kept, why } = found;
  if (!rule || verdict === "keep" || verdict === "undecided") return null;
  const checks = evidence.checksOf(unit.id);
  const [tasks, model] = [checks.map(({ task }) => task.name), evidence.model];
  const mode = checks.some(({ task }) => task.workspace) ? evidence.mode : "prompt";
  const setting = `on ${model}${mode === "no-shell" ? ", with no shell" : ""}`;
  const meaning = verdict === "inert"
    ? `Its checks pass without it, and ${why}.`
    : MEANING[verdict].replace("case", "task");
  const bound = rounded(failureBound(found.without), 4);
  return {
    kind: verdict,
    placed: placeUnit({ ...unit, rule }),
    case: tasks[0]!,
    detail: `tasks ${tasks.join(", ")}: ${countsText(found)} ${setting}. ${meaning}`,
    numbers: { verdict, ...countsOf(found), failure_rate_bound: bound, tasks, model, mode },
    kept: verdict === "inert" ? kept : `${verdict} calls for a rewrite`,
  };
}
