// The private, append-only log of the plans that the user approved.
import { join } from "@std/path";
import * as v from "valibot";
import { appendJsonl, type Damage, readJsonl } from "../store/jsonl.ts";
import { ensureStateDir, stateDir } from "../store/paths.ts";
import { fingerprint } from "../store/session.ts";

const ApprovedPlan = v.object({
  session: v.string(),
  /** When it was approved, in UTC. */
  at: v.string(),
  fingerprint: v.string(),
  title: v.string(),
  analysis: v.string(),
  /** A path is relative to the checkout's top, or absolute outside it. A type is a word such as `create`. */
  files: v.array(v.object({ path: v.string(), type: v.string(), reason: v.string() })),
  /** The ids that it cites. */
  rules: v.array(v.string()),
});
export type ApprovedPlan = v.InferOutput<typeof ApprovedPlan>;

const FOLDER = "plans";

/** Oldest first. A plan that changed and was approved again is there once for each approval. */
export function approvedPlans(projectId: string, onDamage: (damage: Damage) => void = () => {}): ApprovedPlan[] {
  const plans = [...readJsonl(join(stateDir(), FOLDER, `${fingerprint(projectId)}.jsonl`), ApprovedPlan, onDamage)];
  // Parallel hooks may each record one approval.
  return [...new Map(plans.map((plan) => [`${plan.session} ${plan.at}`, plan])).values()];
}

export function recordPlan(projectId: string, plan: ApprovedPlan): void {
  appendJsonl(join(ensureStateDir(FOLDER), `${fingerprint(projectId)}.jsonl`), [{ ...plan, project: projectId }]);
}
