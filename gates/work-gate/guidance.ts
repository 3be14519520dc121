// What the agent is told to do next.
import { displayPath } from "../../core/base/store/paths.ts";
import { PLAN_FORMAT } from "../../core/work/plan.ts";
import { REQUEST } from "../../core/work/replies.ts";
import type { Mode, Phase } from "../../core/work/state.ts";
import { orAtRoot, type Workflow } from "./workflow.ts";

export function phaseGuidance(workflow: Workflow, phase: Phase): string {
  const plan = displayPath(workflow.root, workflow.plan()?.path ?? workflow.planPaths[0]!);
  const write = workflow.plan()
    ? `The plan in ${plan} is not approved yet. Change it only if it does not fit the task or this form.`
    : `Write the plan in ${orAtRoot(plan)}.`;
  return {
    planning: `${write} ${PLAN_FORMAT} Present it, and end your turn with ${REQUEST}`,
    testing: `Write the test skeletons, present them, and end your turn with ${REQUEST} ` +
      'If this cannot be tested by code, ask the user to reply "manual test approved" first.',
    implementation: "Implement the plan. Only its boxes may change now. " +
      'When you are done, rate the work on a line of its own: "Self-score: N/5".',
  }[phase];
}

export function modeGuidance(workflow: Workflow, mode: Mode): string {
  const debug = orAtRoot(displayPath(workflow.root, workflow.debugPath));
  const advice = {
    conversation: "No workflow gate applies.",
    review: "Judge the code against the rules in force, and give each finding with its file and line.",
    investigate: "The pages you read and the commands you run are recorded. Back each conclusion with one of them.",
    debug: `Reproduce the failure, and put what you saw under ## Evidence in ${debug} before you read source. ` +
      "Fill in ## Root cause there before you edit it.",
    work: `Source waits for an approved plan, then approved tests. ${phaseGuidance(workflow, "planning")}`,
  };
  return `This session is in ${mode} mode. ${advice[mode]}`;
}
