import * as v from "valibot";
import type { CheckedDetails, NewDetails } from "./details.ts";
import { Refusal } from "../../base/errors.ts";

/** What a `rule` line may set. */
export const RULE_FIELDS = v.object({
  /** The short id, for people. Two branches may take the same one. */
  id: v.string(),
  /** The words as last written by trimwrit, null when they were not recorded. The file may differ by now. */
  text: v.nullable(v.string()),
  scope: v.picklist(["project", "global"]),
  delivery: v.picklist(["always", "on-demand", "skill", "guard"]),
  status: v.picklist(["proposed", "live", "pinned", "removed"]),
  origin: v.picklist(["integrated", "adopted", "mined", "imported", "learned"]),
  /** The cases it cites, each by number or by folder name. */
  cases: v.array(v.string()),
  /** The file that holds it, in `displayPath` form. Null when not recorded. */
  target: v.nullable(v.string()),
  /** The folder of cases in use when it was written, in `displayPath` form. Null when not recorded. */
  evals: v.nullable(v.string()),
  tag: v.nullable(v.string()),
  /** What went wrong, as its marker says. */
  incident: v.nullable(v.string()),
  /** The uids of the corrections behind it. */
  corrections: v.array(v.string()),
  /** Lines merge it key by key, and `readDetails` checks the result. */
  details: v.record(v.string(), v.unknown()),
});

export type RuleFields = Omit<v.InferOutput<typeof RULE_FIELDS>, "details"> & { details: NewDetails };

/** The one record for every kind of rule. */
export interface Rule extends Omit<RuleFields, "details">, CheckedDetails {
  /** Stays the same through re-integration, renumbering, removal and restore. */
  uid: string;
  /** When it entered the ledger. */
  at: string;
}

/** Whether the rule is in force: live or pinned. */
export function isActive(rule: Pick<Rule, "status">): boolean {
  return rule.status === "live" || rule.status === "pinned";
}

/** Whether the rule has a guard, sound or not. */
export function hasGuard({ guard, guardFault }: Rule): boolean {
  return guard !== undefined || guardFault !== undefined;
}

/** Refuses a removed rule. `name` is what the user calls it. */
export function requireNotRemoved({ status }: Rule, name: string): void {
  if (status === "removed") throw new Refusal(`${name} was removed. Run trimwrit rule restore ${name} first.`);
}

/** Refuses a rule whose details are malformed, for work that would go wrong without them. */
export function requireSound(rule: Rule, fault: string | undefined = rule.fault): void {
  if (fault) throw new Refusal(`the details of rule ${rule.id}: ${fault}`);
}
