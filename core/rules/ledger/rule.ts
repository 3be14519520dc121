import * as v from "valibot";

/** What a `rule` line may set. */
export const RULE_FIELDS = v.object({
  /** The short id, for people. Two branches may take the same one. */
  id: v.string(),
  /** The words as last written by trimwrit, null for a 0.x rule or a private file. The file may differ by now. */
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
  /** What only one delivery or origin needs, such as a trigger or a guard's pattern. Lines merge it key by key. */
  details: v.record(v.string(), v.unknown()),
});

export type RuleFields = v.InferOutput<typeof RULE_FIELDS>;

/** The one record for every kind of rule. */
export interface Rule extends RuleFields {
  /** Stays the same through re-integration, renumbering, removal and restore. */
  uid: string;
  /** When it entered the ledger. */
  at: string;
}

/** Whether the rule is in force: live or pinned. */
export function isActive(rule: Rule): boolean {
  return rule.status === "live" || rule.status === "pinned";
}
