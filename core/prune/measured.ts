import { chance, twoPlaces } from "../base/numbers.ts";
import { compareText } from "../base/text.ts";
import type { CaseFolder } from "../cases/discover.ts";
import type { Summary } from "../measure/latest.ts";
import { citing, type Targets } from "../measure/trial.ts";
import type { Placed } from "../rules/rule_files.ts";
import type { Finding } from "./finding.ts";
import { citedBy } from "./orphans.ts";
import { objection } from "./standing.ts";

type Kind = "inert" | "inert-fail" | "harmful";

const MEANING: Record<Kind, string> = {
  "inert": "The case passes without the rule.",
  "inert-fail": "The case fails with the rule as it does without: rewrite one of them.",
  "harmful": "The case does worse with the rule: rewrite it.",
};

export interface Results {
  summaries: ReadonlyMap<string, Summary>;
  /** The pass line for summaries that have no verdict. */
  threshold: number;
  readTargets(names: string[]): Targets;
}

function kindOf({ verdict, delta, without }: Summary, threshold: number): Kind | null {
  if (verdict !== undefined) return verdict === "keep" || verdict === "undecided" ? null : verdict;
  if (delta === null || without === null || delta > 0) return null;
  return without >= threshold ? "inert" : "inert-fail";
}

function describeCounts(summary: Summary): string {
  const { verdict, passes, measured, p_helps } = summary;
  if (verdict === undefined || !passes || !measured || p_helps === null) {
    return `${twoPlaces(summary.with)} with, ${twoPlaces(summary.without)} without`;
  }
  return `${passes.with}/${measured.with} with, ${passes.without}/${measured.without} without, P(helps) ${
    chance(p_helps)
  }`;
}

function numbersOf(summary: Summary, heldBy: readonly string[]): object {
  const { verdict, passes, measured, p_helps, p_equivalent, without, delta } = summary;
  if (verdict === undefined) return { with: summary.with, without, delta };
  return { verdict, passes, measured, p_helps, p_equivalent, held_by: heldBy };
}

/** A rule goes only when every case that it cites is inert, by a verdict that still stands. */
function whyKept(placed: Placed, cited: CaseFolder[], heldBy: readonly string[], results: Results): string | null {
  if (heldBy.length > 0) return `it also cites ${heldBy.join(" and ")}, not decided inert`;
  for (const folder of cited) {
    const why = objection(placed, folder, results.summaries.get(folder.name)!, results.readTargets);
    if (why) return why;
  }
  return null;
}

/** One finding for each rule that cites a case whose numbers speak against it, by case name. */
export function findMeasured(own: readonly Placed[], cases: readonly CaseFolder[], results: Results): Finding[] {
  const kindFor = (name: string): Kind | null => {
    const summary = results.summaries.get(name);
    return summary ? kindOf(summary, results.threshold) : null;
  };
  return cases.map(({ name }) => name).sort(compareText).flatMap((name) => {
    const kind = kindFor(name);
    if (kind === null) return [];
    const summary = results.summaries.get(name)!;
    return citing(own, name).map((placed): Finding => {
      const cited = citedBy(placed, cases);
      const heldBy = cited.map((other) => other.name).filter((other) => other !== name && kindFor(other) !== "inert");
      return {
        kind,
        placed,
        case: name,
        detail: `case ${name}: ${describeCounts(summary)}. ${MEANING[kind]}`,
        numbers: numbersOf(summary, heldBy),
        kept: kind === "inert" ? whyKept(placed, cited, heldBy, results) : `${kind} calls for a rewrite`,
      };
    });
  });
}
