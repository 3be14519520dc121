// Decides what a reply would grant, and binds that to the pending step and the plan as it is now.
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { GitQueries } from "../../core/base/git/query.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import { mayTestByHand, pendingStep } from "../../core/work/machine.ts";
import { planFaults } from "../../core/work/plan.ts";
import { asksForApproval, type Reply, REQUEST } from "../../core/work/replies.ts";
import type { Grant } from "../../core/work/state.ts";
import { modeGuidance, phaseGuidance } from "./guidance.ts";
import { shownRules, testFiles } from "./planned.ts";
import type { Scene } from "./scene.ts";

/** A grant with the news for the user and the advice for the agent, or why there is none. */
type Hearing = { grant: Grant; news: string; advice: string } | { fault: string; advice?: string };

const ASK_AGAIN = `Put that right, and ask again with ${REQUEST}`;
const FROZEN = 'The plan is frozen. Ask the user to put that right, or to reply "replan approved".';

async function approval(scene: Scene, waived: boolean): Promise<Hearing> {
  const { state, context } = scene;
  const file = scene.plan();
  const step = pendingStep(state, file?.fingerprint ?? null);
  if (step === null) return { fault: "no gate is waiting for an approval" };
  const turn = await context.turn();
  // The transcript may or may not hold this prompt yet.
  const requested = asksForApproval(turn.message || turn.previousMessage);
  if (!requested && !waived) {
    return { fault: 'the last answer did not ask for an approval (if you meant it, reply "approved anyway")' };
  }
  const advice = state.phase === "implementation" ? FROZEN : ASK_AGAIN;
  if (!file) return { fault: `there is no readable plan at ${scene.planPaths[0]}`, advice };
  const name = displayPath(scene.root, file.path);
  const faults = step === "tests" ? [] : planFaults(file.text, shownRules(scene), step === "drift");
  if (faults.length > 0) return { fault: `${name} is not valid: ${faults.join("; ")}`, advice };
  if (step === "tests" && !mayTestByHand(state, context.now) && testFiles(scene).length === 0) {
    const fault = "no file that was written in this session, or that the plan names, holds a test";
    return { fault, advice: phaseGuidance(scene, "testing") };
  }
  const head = (): Promise<string> =>
    new GitQueries(context.env).output(scene.bases[0]!, "rev-parse", "--verify", "HEAD");
  const base = state.plan?.base ?? (context.live && checkoutAt(scene.root) ? (await head()).trim() : "");
  const plan = { path: file.path, fingerprint: file.fingerprint, base };
  const phase = ({ plan: "testing", tests: "implementation", drift: state.phase! } as const)[step];
  return {
    grant: { kind: "approval", step, plan, waived: !requested },
    news: `${step === "tests" ? "The tests are" : `The plan in ${name} is`} approved. The phase is ${phase}.`,
    advice: phaseGuidance(scene, phase),
  };
}

function weigh(scene: Scene, reply: Reply): Hearing | Promise<Hearing> {
  switch (reply.kind) {
    case "approval":
      return approval(scene, reply.waived);
    case "mode":
      return { grant: reply, news: `The mode is ${reply.mode}.`, advice: modeGuidance(scene, reply.mode) };
    case "replan":
      return scene.state.phase === "implementation"
        ? { grant: reply, news: "Both approvals are cleared.", advice: phaseGuidance(scene, "planning") }
        : { fault: "the plan is not frozen, so it can be edited as it is" };
    case "manual test":
      return {
        grant: reply,
        news: "Testing by hand stands in for test files for 30 minutes.",
        advice: scene.state.phase === "testing" ? `Say how it will be tested, and end with ${REQUEST}` : "",
      };
  }
}

export async function hear(scene: Scene, reply: Reply, words: string): Promise<void> {
  // Outside work mode these words are about something else.
  if (scene.state.mode !== "work" && reply.kind !== "mode") return;
  const hearing = await weigh(scene, reply);
  if ("fault" in hearing) {
    scene.log("ignored", `"${words}": ${hearing.fault}`);
    scene.tellUser(`Nothing was approved: ${hearing.fault}.`);
    return scene.tellAgent(`Nothing was approved: ${hearing.fault}. ${hearing.advice ?? ""}`.trim());
  }
  scene.send({ kind: "heard", claim: { at: scene.context.now.toISOString(), words, grant: hearing.grant } });
  scene.tellUser(hearing.news);
  scene.tellAgent(`${hearing.news} ${hearing.advice}`.trim());
}
