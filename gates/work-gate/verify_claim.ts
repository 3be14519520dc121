// A payload can be made up, so a reply counts only when the session's own transcript has it as the user's.
// The transcript may not hold a prompt when its hook runs, so a claim is verified at the next event.
import { basename, relative } from "@std/path";
import { redact } from "../../core/base/redact.ts";
import { utcStamp } from "../../core/base/time.ts";
import { checkoutAt, resolvedPath } from "../../core/base/git/checkout.ts";
import { isInside, userPath } from "../../core/base/store/paths.ts";
import { readPlan } from "../../core/work/plan.ts";
import type { ApprovedPlan } from "../../core/work/approved_plans.ts";
import type { Claim } from "../../core/work/state.ts";
import { transcriptAt, transcriptsDir } from "../../core/host/transcript/list.ts";
import { MAX_TURN_BYTES, readBackwards } from "../../core/host/transcript/tail.ts";
import { readReply } from "../../core/work/replies.ts";
import { shownRules, testFiles } from "./planned.ts";
import type { PlanFile, Workflow } from "./workflow.ts";
import { withSlashes } from "../../core/base/platform.ts";

/** The client writes its transcript a little after the fact. */
const POLLS = 10;
const POLL_MS = 50;

/**
 * The agent can make up a payload only from a call, and that call comes after the user's last real words. So the search
 * ends at the first thing that the agent did before the claim, and an earlier "approved" cannot be used again.
 */
function recordOf(path: string, claim: Claim): string | null {
  const wanted = JSON.stringify(readReply(claim.words));
  for (const entry of readBackwards(path, MAX_TURN_BYTES)) {
    if (entry.agentId) continue;
    // An answer is to a question of the agent's own wording.
    const isReply = entry.kind === "prompt" && entry.author !== "agent" && entry.channel !== "answer";
    if (isReply && JSON.stringify(readReply(entry.text)) === wanted) return entry.uuid || entry.time;
    if ((entry.kind === "call" || entry.kind === "text") && Date.parse(entry.time) < Date.parse(claim.at)) break;
  }
  return null;
}

/** The id of the record that holds the claim's words, or null. */
async function proofOf({ event, context }: Workflow, claim: Claim): Promise<string | null> {
  // A backtest takes its prompts from the transcript in the first place.
  if (!context.live) return crypto.randomUUID();
  const path = resolvedPath(event.transcriptPath);
  // A file that has the session's name may not have been written yet.
  const isOwn = basename(path) === `${event.sessionId}.jsonl` || transcriptAt(path)[0]?.session === event.sessionId;
  if (!isOwn || !isInside(resolvedPath(transcriptsDir()), path)) return null;
  for (let poll = 0;; poll++) {
    const proof = recordOf(path, claim);
    if (proof !== null || poll === POLLS) return proof;
    await new Promise((wake) => setTimeout(wake, POLL_MS));
  }
}

function keepPlan(workflow: Workflow, { path, text, fingerprint }: PlanFile, at: string): void {
  const plan = readPlan(redact(text), shownRules(workflow));
  const base = workflow.baseOf(path) ?? workflow.root;
  const top = checkoutAt(base)?.top ?? base;
  const files = plan.files.map((file) => {
    const real = resolvedPath(userPath(base, file.path));
    return { ...file, path: isInside(top, real) ? withSlashes(relative(top, real)) : real };
  });
  const session = workflow.event.sessionId;
  const approved: ApprovedPlan = { session, at: utcStamp(new Date(at)), fingerprint, ...plan, files };
  workflow.effects.push({ kind: "task", name: "record-plan", args: [JSON.stringify(approved)], detached: false });
}

function record(workflow: Workflow, { grant, at, words }: Claim): void {
  if (grant.kind === "mode") return workflow.log("mode", `${grant.mode}, set by the user`, at);
  if (grant.kind === "replan") return workflow.log("replan", "both approvals cleared", at);
  if (grant.kind === "manual test") return workflow.log("manual test", "granted for 30 minutes", at);
  if (grant.waived) workflow.log("override", `"${words}", with no request before it`, at);
  const what = { plan: "plan", tests: "tests of plan", drift: "changed plan" }[grant.step];
  workflow.log("approval", `${what} ${grant.plan.fingerprint}; the phase is ${workflow.state.phase}`, at);
  if (grant.step !== "tests") return keepPlan(workflow, workflow.plan()!, at);
  const approvedTests = testFiles(workflow);
  workflow.note(() => ({ approvedTests }));
}

export async function verifyClaim(workflow: Workflow, claim: Claim): Promise<void> {
  const { grant, at, words } = claim;
  const proof = await proofOf(workflow, claim);
  // A subagent in the background can get here before the prompt is on record.
  if (proof === null && workflow.event.agentId) return;
  const forged = proof === null || proof === workflow.state.spent;
  const stale = grant.kind === "approval" && workflow.plan()?.fingerprint !== grant.plan.fingerprint;
  workflow.send({ kind: "settled", at, proof: stale ? null : proof });
  if (!forged && !stale) return record(workflow, claim);
  const fault = forged ? "the transcript does not show that the user typed it" : "the plan changed right after it";
  workflow.log(forged ? "forged" : "ignored", `"${words}": ${fault}`, at);
  workflow.tellUser(`"${words}" did not count: ${fault}.`);
}
