// The transcript may not hold a prompt when its hook runs, so a claim is settled at the next event.
import { relative } from "@std/path";
import { redact } from "../../core/base/redact.ts";
import { utcStamp } from "../../core/base/time.ts";
import { checkoutAt, landing } from "../../core/base/git/checkout.ts";
import { isInside, userPath } from "../../core/base/store/paths.ts";
import { readPlan } from "../../core/work/plan.ts";
import type { ApprovedPlan } from "../../core/work/plans.ts";
import type { Claim } from "../../core/work/state.ts";
import { shownRules, testFiles } from "./planned.ts";
import { proofOf } from "./proof.ts";
import type { PlanFile, Scene } from "./scene.ts";

function keepPlan(scene: Scene, { path, text, fingerprint }: PlanFile, at: string): void {
  const plan = readPlan(redact(text), shownRules(scene));
  const base = scene.baseOf(path) ?? scene.root;
  const top = checkoutAt(base)?.top ?? base;
  const files = plan.files.map((file) => {
    const real = landing(userPath(base, file.path));
    return { ...file, path: isInside(top, real) ? relative(top, real) : real };
  });
  const approved: ApprovedPlan = {
    session: scene.event.sessionId,
    at: utcStamp(new Date(at)),
    fingerprint,
    ...plan,
    files,
  };
  scene.effects.push({ kind: "task", name: "record-plan", args: [JSON.stringify(approved)], detached: false });
}

function record(scene: Scene, { grant, at, words }: Claim): void {
  if (grant.kind === "mode") return scene.log("mode", `${grant.mode}, set by the user`, at);
  if (grant.kind === "replan") return scene.log("replan", "both approvals cleared", at);
  if (grant.kind === "manual test") return scene.log("manual test", "granted for 30 minutes", at);
  if (grant.waived) scene.log("override", `"${words}", with no request before it`, at);
  const what = { plan: "plan", tests: "tests of plan", drift: "changed plan" }[grant.step];
  scene.log("approval", `${what} ${grant.plan.fingerprint}; the phase is ${scene.state.phase}`, at);
  if (grant.step !== "tests") return keepPlan(scene, scene.plan()!, at);
  const approvedTests = testFiles(scene);
  scene.note(() => ({ approvedTests }));
}

export async function settle(scene: Scene, claim: Claim): Promise<void> {
  const { grant, at, words } = claim;
  const proof = await proofOf(scene, claim);
  // A subagent in the background can get here before the prompt is on record.
  if (proof === null && scene.event.agentId) return;
  const forged = proof === null || proof === scene.state.spent;
  const stale = grant.kind === "approval" && scene.plan()?.fingerprint !== grant.plan.fingerprint;
  scene.send({ kind: "settled", at, proof: stale ? null : proof });
  if (!forged && !stale) return record(scene, claim);
  const fault = forged ? "the transcript does not show that the user typed it" : "the plan changed right after it";
  scene.log(forged ? "forged" : "ignored", `"${words}": ${fault}`, at);
  scene.tellUser(`"${words}" did not count: ${fault}.`);
}
