import { chance, percentUp, twoPlaces } from "../../base/numbers.ts";
import { compareText } from "../../base/text.ts";
import type { CaseFolder } from "../../cases/discover.ts";
import { ratesOf } from "../counts.ts";
import { failureBound } from "../posterior.ts";
import { citing } from "../trial.ts";
import type { Placed } from "../../rules/files/rule_files.ts";
import { citedBy, type Finding } from "./orphans.ts";
import { proofOfInert, type Results } from "./proof.ts";
import type { Summary } from "../stored.ts";

type Kind = "inert" | "inert-fail" | "harmful";

export const MEANING: Record<Kind, string> = {
  "inert": "The case passes without the rule.",
  "inert-fail": "The case fails with the rule as it does without: rewrite one of them.",
  "harmful": "The case does worse with the rule: rewrite it.",
};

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
  const counts = `${passes.with}/${measured.with} with, ${passes.without}/${measured.without} without`;
  const { conditions, margin } = summary;
  const setting = conditions
    ? ` on ${conditions.model}${conditions.threshold < 1 ? `, pass line ${conditions.threshold}` : ""}`
    : "";
  const text = `${counts}, P(helps) ${chance(p_helps)}${setting}. ${MEANING[kind]}`;
  if (kind !== "inert") return { text, numbers: decided };
  const bound = failureBound(ratesOf({ passes, measured }).without);
  return {
    text: `${text} A failure rate of up to ${percentUp(bound)} is not ruled out.`,
    numbers: { ...decided, failure_rate_bound: Number(bound.toFixed(4)), conditions, margin },
  };
}

/** A finding for each rule that cites a case whose numbers speak against it, by case name. A pool gives one. */
export function findMeasured(own: readonly Placed[], cases: readonly CaseFolder[], results: Results): Finding[] {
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
      const cited = citedBy(placed, cases);
      // A rule goes only when every case that it cites is inert.
      const notInert = cited.map((other) => other.name).filter((other) => other !== name && kindFor(other) !== "inert");
      const proof = kind !== "inert"
        ? `${kind} calls for a rewrite`
        : notInert.length > 0
        ? `it also cites ${notInert.join(" and ")}, not decided inert`
        : proofOfInert(placed, cited, results);
      const { text, numbers } = describe(kind, summary, notInert);
      const detail = `case ${name}${summary.pooled ? ` (+${summary.pooled.length - 1})` : ""}: ${text}`;
      const finding = { kind, placed, case: name, detail, numbers };
      return typeof proof === "string" ? { ...finding, kept: proof } : { ...finding, kept: null, subjects: proof };
    });
  });
}
