import * as v from "valibot";
import { validate } from "../base/validate.ts";
import type { Rule } from "./ledger/rule.ts";

const text = v.nullish(v.string(), null);

/** The keys of a rule's `details` that several commands read. Others, such as a guard, belong to their own module. */
const Details = v.object({
  /** For a project rule of the private store: the project's id. */
  project: text,
  /** The project's name, which is all that an import may know of it. */
  project_name: text,
  why: text,
  category: text,
  /** Whether a guard could enforce it, in the opinion of whoever proposed it. */
  enforceable: v.nullish(v.boolean(), false),
  /** When an on-demand rule applies, in prose. */
  trigger: text,
  /** For a deferred rule: the file that holds its trigger line, while `target` holds the rule. */
  trigger_in: text,
  /** Set once `approve` has copied a private rule: the root's folder. The copy has the same uid. */
  approved_into: text,
});
type Details = v.InferOutput<typeof Details>;

export function detailsOf(rule: Rule): Details {
  return validate(Details, rule.details, `the details of rule ${rule.id}`);
}
