import type { WorkState } from "../../core/work/state.ts";
import type { Check } from "../kit/gate.ts";
import { beforeTool } from "./before.ts";
import { type Judgement, Workflow } from "./workflow.ts";
import type { Config } from "./gate.ts";

async function judge(workflow: Workflow): Promise<Judgement | void> {
  const { event, state } = workflow;
  if (event.name === "afterTool" || event.name === "toolFailed") {
    return (await import("./after.ts")).afterTool(workflow);
  }
  if (state.claim) await (await import("./verify_claim.ts")).verifyClaim(workflow, state.claim);
  const { mode, phase } = workflow.state;
  if (event.name === "beforeTool") return beforeTool(workflow);
  if (event.name === "prompt") return (await import("./prompt.ts")).onPrompt(workflow);
  if (mode === undefined || mode === "conversation") return;
  if (event.name === "stop") return (await import("./stop.ts")).atStop(workflow);
  // A compaction may have dropped where the work stands.
  const { modeGuidance, phaseGuidance } = await import("./guidance.ts");
  workflow.tellAgent(
    phase ? `Work mode, ${phase} phase. ${phaseGuidance(workflow, phase)}` : modeGuidance(workflow, mode),
  );
}

const check: Check<Config, WorkState> = async (event, context) => {
  const workflow = new Workflow(event, context);
  return workflow.result(await judge(workflow) ?? {});
};

export default check;
