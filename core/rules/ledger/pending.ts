import { compareText } from "../../base/text.ts";
import type { Correction, Ledger } from "./ledger.ts";
import { isActive, type Rule } from "./rule.ts";

/** How corrections earn a rule: `counter` by happening twice, `important` by doing harm once. */
export const ROUTES = ["counter", "important"] as const;
export type Route = typeof ROUTES[number];

export const COUNTER_THRESHOLD = 2;

/** A tag that has earned a rule and has not been given one. */
export interface Pending {
  tag: string;
  route: Route;
  corrections: Correction[];
}

/** The corrections that no rule has come from yet, by tag. */
export function unpromoted(ledger: Ledger): Map<string, Correction[]> {
  return Map.groupBy(ledger.corrections.filter(({ tag, promoted }) => tag && !promoted), ({ tag }) => tag!);
}

/** Sorted by tag. */
export function pendingTags(ledger: Ledger): Pending[] {
  return [...unpromoted(ledger)].sort(([a], [b]) => compareText(a, b)).flatMap(([tag, corrections]): Pending[] => {
    if (corrections.length >= COUNTER_THRESHOLD) return [{ tag, route: "counter", corrections }];
    return corrections[0]?.consequence ? [{ tag, route: "important", corrections }] : [];
  });
}

/** The removed rules that a new correction with this tag calls back. None once another rule has taken the tag over. */
export function removedRulesFor(ledger: Ledger, tag: string | null): Rule[] {
  const rules = ledger.rules.filter((rule) => tag !== null && rule.tag === tag);
  return rules.some(isActive) ? [] : rules.filter(({ status }) => status === "removed");
}
