import type { WorkState } from "../../core/work/state.ts";
import type { Check } from "../kit/gate.ts";
import { beforeTool } from "./before.ts";
import { Scene, type Verdict } from "./scene.ts";
import type { Config } from "./gate.ts";

async function judge(scene: Scene): Promise<Verdict | void> {
  const { event, state } = scene;
  if (event.name === "afterTool" || event.name === "toolFailed") {
    return (await import("./after.ts")).afterTool(scene);
  }
  if (state.claim) await (await import("./settle.ts")).settle(scene, state.claim);
  const { mode, phase } = scene.state;
  if (event.name === "beforeTool") return beforeTool(scene);
  if (event.name === "prompt") return (await import("./prompt.ts")).onPrompt(scene);
  if (mode === undefined || mode === "conversation") return;
  if (event.name === "stop") return (await import("./stop.ts")).atStop(scene);
  // A compaction may have dropped where the work stands.
  const { modeGuidance, phaseGuidance } = await import("./guidance.ts");
  scene.tellAgent(phase ? `Work mode, ${phase} phase. ${phaseGuidance(scene, phase)}` : modeGuidance(scene, mode));
}

const check: Check<Config, WorkState> = async (event, context) => {
  const scene = new Scene(event, context);
  return scene.result(await judge(scene) ?? {});
};

export default check;
