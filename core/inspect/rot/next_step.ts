import { isEnforceable } from "../../deliver/guard/enforceable.ts";
import { hasGuard } from "../../rules/ledger/rule.ts";
import { type ListedRule, wasImportedFromRuleFile } from "../../rules/catalog.ts";
import { channelOf, isLedgerOnly } from "../../rules/delivery.ts";
import type { Violation } from "./scan.ts";

/**
 * `shipped`: broken, and nothing stopped it. `caught`: broken, and a gate refused. `quiet`: no sign of a breach for the
 * whole period. `new`: none so far, in less than a period. `unobserved`: no session to judge by, or a grader failed.
 */
export const STATES = ["shipped", "caught", "quiet", "new", "unobserved"] as const;
export type State = typeof STATES[number];

const NEVER_SHOWN = "it was never retrieved in the period. Try what should bring it: trimwrit rule search PROMPT";

function afterShipping(rule: ListedRule, last: Violation, shown: number): string {
  const { name, guard } = rule;
  if (last.source === "warned") return 'its gate only warns. Set its mode to "refuse" in trimwrit-gates.json';
  if (hasGuard(rule)) {
    return guard && Date.parse(guard.at) > last.time
      ? "nothing for now: it has had a guard since the last breach"
      : `its guard missed this. Check that it is installed and wide enough: trimwrit rule guard ${name}`;
  }
  if (isEnforceable(rule)) return `make it a refusal: trimwrit rule guard ${name} --pattern or --path`;
  if (channelOf(rule) === "retrieved") {
    return shown === 0 ? NEVER_SHOWN : "reword it, then measure it: trimwrit run --decide --ablate rule";
  }
  if (rule.delivery === "on-demand") return `load it always: trimwrit rule defer ${name} --promote`;
  return "reword it or move it earlier in its file, then measure it: trimwrit run --decide";
}

/** Silence may mean that the rule works, so it is a reason to measure and never one to delete. */
function afterSilence(rule: ListedRule, shown: number): string {
  const { name, store } = rule;
  if (rule.status === "pinned") return "nothing: it is pinned";
  if (wasImportedFromRuleFile(rule)) {
    return `keep it, or delete it from ${rule.target} and end it: trimwrit rule retire ${name}`;
  }
  const defer = `trimwrit rule defer ${name} --trigger TEXT`;
  if (hasGuard(rule)) {
    return `keep it, since removing it ends its guard${rule.delivery === "always" ? `. To load less: ${defer}` : ""}`;
  }
  if (channelOf(rule) === "retrieved" && shown === 0) {
    return `${NEVER_SHOWN}. Or end it: trimwrit rule retire ${name}`;
  }
  if (store === "private") return `keep it with trimwrit rule approve ${name}, or end it: trimwrit rule retire ${name}`;
  if (isLedgerOnly(rule) && rule.cases.length === 0) {
    return `measure whether it is still needed, with a case named ${rule.id}: trimwrit run --decide --ablate rule`;
  }
  const measure = rule.cases.length > 0 ? "trimwrit run --decide" : "trimwrit trim";
  return `measure whether it is still needed: ${measure}${rule.delivery === "always" ? `. Or: ${defer}` : ""}`;
}

/** What to do about a rule in that state, or null when it is too early to say. The newest violation comes first. */
export function nextStep(
  rule: ListedRule,
  state: State,
  violations: readonly Violation[],
  shown: number,
): string | null {
  if (state === "shipped") return afterShipping(rule, violations.find(({ source }) => source !== "refused")!, shown);
  if (state === "caught") return "keep the gate, which is what holds it. Reword the rule to save the refused attempts";
  return state === "quiet" ? afterSilence(rule, shown) : null;
}
