// Decides what a reply would grant, and binds that to the pending step and the plan as it is now.
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import { mayTestByHand, pendingStep, phaseAfter } from "../../core/work/machine.ts";
import { planFaults } from "../../core/work/plan.ts";
import { asksForApproval, type Reply, REQUEST } from "../../core/work/replies.ts";
import type { Grant } from "../../core/work/state.ts";
import { modeGuidance, phaseGuidance } from "./guidance.ts";
import { shownRules, testFiles } from "./planned.ts";
import type { Workflow } from "./workflow.ts";

/** A grant with the notice for the user and the advice for the agent, or why there is none. */
type Reading = { grant: Grant; notice: string; advice: string } | { fault: string; advice?: string };

const ASK_AGAIN = `Put that right, and ask again with ${REQUEST}`;
const FROZEN = 'The plan is frozen. Ask the user to put that right, or to reply "replan approved".';

async function wasRequested({ context }: Workflow): Promise<boolean> {
  const turn = await context.turn();
  // The transcript may or may not hold this prompt yet.
  return asksForApproval(turn.message || turn.previousMessage);
}

async function approval(workflow: Workflow, waived: boolean): Promise<Reading> {
  const { state, context } = workflow;
  const file = workflow.plan();
  const step = pendingStep(state, file?.fingerprint ?? null);
  if (step === null) return { fault: "no gate is waiting for an approval" };
  const requested = await wasRequested(workflow);
  if (!requested && !waived) {
    return { fault: 'the last answer did not ask for an approval (if you meant it, reply "approved anyway")' };
  }
  const advice = state.phase === "implementation" ? FROZEN : ASK_AGAIN;
  if (!file) return { fault: `there is no readable plan at ${workflow.planPaths[0]}`, advice };
  const name = displayPath(workflow.root, file.path);
  const faults = step === "tests" ? [] : planFaults(file.text, shownRules(workflow), step === "drift");
  if (faults.length > 0) return { fault: `${name} is not valid: ${faults.join("; ")}`, advice };
  if (step === "tests" && !mayTestByHand(state, context.now) && testFiles(workflow).length === 0) {
    const fault = "no file that was written in this session, or that the plan names, holds a test";
    return { fault, advice: phaseGuidance(workflow, "testing") };
  }
  const head = async (): Promise<string> => (await workflow.git(workflow.base, "rev-parse", "--verify", "HEAD")).trim();
  const base = state.plan?.base ?? (context.live && checkoutAt(workflow.root) ? await head() : "");
  const plan = { path: file.path, fingerprint: file.fingerprint, base };
  const phase = phaseAfter(state, step);
  return {
    grant: { kind: "approval", step, plan, waived: !requested },
    notice: `${step === "tests" ? "The tests are" : `The plan in ${name} is`} approved. The phase is ${phase}.`,
    advice: phaseGuidance(workflow, phase),
  };
}

function readingOf(workflow: Workflow, reply: Reply): Reading | Promise<Reading> {
  switch (reply.kind) {
    case "approval":
      return approval(workflow, reply.waived);
    case "mode":
      return { grant: reply, notice: `The mode is ${reply.mode}.`, advice: modeGuidance(workflow, reply.mode) };
    case "replan":
      return workflow.state.phase === "implementation"
        ? { grant: reply, notice: "Both approvals are cleared.", advice: phaseGuidance(workflow, "planning") }
        : { fault: "the plan is not frozen, so it can be edited as it is" };
    case "manual test":
      return {
        grant: reply,
        notice: "Testing by hand stands in for test files for 30 minutes.",
        advice: workflow.state.phase === "testing" ? `Say how it will be tested, and end with ${REQUEST}` : "",
      };
  }
}

export async function noteReply(workflow: Workflow, reply: Reply, words: string): Promise<void> {
  // Outside work mode these words are about something else.
  if (workflow.state.mode !== "work" && reply.kind !== "mode") return;
  const reading = await readingOf(workflow, reply);
  if ("fault" in reading) {
    workflow.log("ignored", `"${words}": ${reading.fault}`);
    workflow.tellUser(`Nothing was approved: ${reading.fault}.`);
    return workflow.tellAgent(`Nothing was approved: ${reading.fault}. ${reading.advice ?? ""}`.trim());
  }
  workflow.send({ kind: "replied", claim: { at: workflow.context.now.toISOString(), words, grant: reading.grant } });
  workflow.tellUser(reading.notice);
  workflow.tellAgent(`${reading.notice} ${reading.advice}`.trim());
}

const LONGEST_ASSENT = 60;
const ASSENT = /^(?:y|yes|yep|yeah|ok|okay|sure|go|proceed|do it|lgtm|(?:looks|sounds) good|(?:i )?approved?)\b/i;

/** Names the word to use when a short reply, in any language, meets a step that waits for approval. */
export async function noteNearMiss(workflow: Workflow, words: string): Promise<void> {
  if (words.length > LONGEST_ASSENT) return;
  const file = workflow.plan();
  if (!file || pendingStep(workflow.state, file.fingerprint) === null) return;
  const requested = await wasRequested(workflow);
  if (!requested && !ASSENT.test(words)) return;
  workflow.tellUser(`Nothing was approved. To approve, reply "${requested ? "approved" : "approved anyway"}".`);
  workflow.tellAgent(`Nothing was approved. If the user meant to approve, write nothing, and end with ${REQUEST}`);
}
