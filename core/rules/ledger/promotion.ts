import { amendRow, type Correction, type Ledger } from "./ledger.ts";
import type { NewRow } from "./rows.ts";
import { isActive, type Rule } from "./rule.ts";
import { compareText } from "../../base/text.ts";

/** How corrections earn a rule: `counter` by happening twice, `important` by doing harm once. */
export const ROUTES = ["counter", "important"] as const;
export type Route = typeof ROUTES[number];

export const COUNTER_THRESHOLD = 2;

/** The corrections that have earned a rule together, and how. */
export interface Promotion {
  tag: string | null;
  route: Route | "approve";
  consequence: string | null;
  corrections: Correction[];
}

/** Whether a correction has earned a rule by this route and, if not, why and what to do. */
export function checkRoute(
  ledger: Ledger,
  correction: Correction,
  route: Route,
  incident: string | null,
): Promotion | { unearned: string } {
  const { id, tag, promoted } = correction;
  const corrections = tag ? unpromoted(ledger).get(tag) ?? [] : promoted ? [] : [correction];
  const harm = route === "important" ? corrections.find((other) => other.consequence)?.consequence : null;
  const consequence = incident ?? correction.consequence ?? harm ?? null;
  const earned = route === "counter" ? corrections.length >= COUNTER_THRESHOLD : corrections.length > 0 && consequence;
  if (earned) return { tag, route, consequence, corrections };

  if (promoted) {
    const removed = ledger.rules.some((rule) => rule.id === promoted && rule.status === "removed");
    const remedy = removed
      ? `It was removed: trimwrit rule restore ${promoted} puts it back.`
      : `To reword it, pass --rule-id ${promoted}.`;
    return { unearned: `correction ${id} already counted toward ${promoted}. ${remedy}` };
  }
  if (route === "important") return { unearned: "the important route needs a consequence. Give it with --incident." };
  if (consequence) {
    return { unearned: `correction ${id} has earned a rule by the important route only. Add --route important.` };
  }
  const cause = tag
    ? `the counter route needs ${COUNTER_THRESHOLD} corrections tagged ${tag}, and there is 1. Log the next one`
    : `the counter route counts by tag, and correction ${id} has none. Give it one with trimwrit tag`;
  return { unearned: `${cause} or, if once did harm, pass --route important with --incident.` };
}

/** The lines that make a rule live, and that use up its corrections. */
export function promotionRows({ id, uid }: Pick<Rule, "id" | "uid">, promotion: Promotion): NewRow[] {
  const { tag, route, consequence, corrections } = promotion;
  return [
    { kind: "promotion", rule: id, ref: uid, tag, route, consequence, corrections: corrections.map((one) => one.id) },
    ...corrections.map((correction) => amendRow(correction, "promoted", id)),
  ];
}

/** A tag that has earned a rule and has not been given one. */
export interface Pending {
  tag: string;
  n: number;
  route: Route;
  /** Their short ids. */
  corrections: string[];
}

/** The corrections that no rule has come from yet, by tag. */
function unpromoted(ledger: Ledger): Map<string, Correction[]> {
  return Map.groupBy(ledger.corrections.filter(({ tag, promoted }) => tag && !promoted), ({ tag }) => tag!);
}

/** Sorted by tag. */
export function pendingTags(ledger: Ledger): Pending[] {
  return [...unpromoted(ledger)].sort(([a], [b]) => compareText(a, b)).flatMap(([tag, own]): Pending[] => {
    const route = own.length >= COUNTER_THRESHOLD ? "counter" : "important";
    if (route === "important" && !own[0]!.consequence) return [];
    return [{ tag, n: own.length, route, corrections: own.map(({ id }) => id) }];
  });
}

/** The removed rules that a new correction with this tag calls back. None once another rule has taken the tag over. */
export function removedRulesFor(ledger: Ledger, tag: string | null): Rule[] {
  const rules = ledger.rules.filter((rule) => tag !== null && rule.tag === tag);
  return rules.some(isActive) ? [] : rules.filter(({ status }) => status === "removed");
}
