// The private, append-only log of the plans that the user approved.
import * as v from "valibot";
import { lastOfEach } from "../base/memo.ts";
import { redact } from "../base/redact.ts";
import { appendJsonl, type Damage, readJsonl } from "../base/store/jsonl.ts";
import { ensureStateDir } from "../base/store/paths.ts";
import { PLANS_FOLDER, plansPath } from "./paths.ts";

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

/** Oldest first. A plan that changed and was approved again is there once for each approval. */
export function approvedPlans(projectId: string, onDamage: (damage: Damage) => void = () => {}): ApprovedPlan[] {
  const plans = [...readJsonl(plansPath(projectId), ApprovedPlan, onDamage)];
  // Parallel hooks may each record one approval.
  return lastOfEach(plans, (plan) => `${plan.session} ${plan.at}`);
}

/** Stores it with its secrets redacted. */
export function recordPlan(projectId: string, plan: ApprovedPlan): void {
  ensureStateDir(PLANS_FOLDER);
  const files = plan.files.map((file) => ({ ...file, reason: redact(file.reason) }));
  const words = { title: redact(plan.title), analysis: redact(plan.analysis), files };
  appendJsonl(plansPath(projectId), [{ ...plan, ...words, project: projectId }]);
}
