import { WORK_GATE } from "../../core/work/state.ts";
import type { Check, Result } from "../kit/gate.ts";
import type { State } from "./deliver.ts";
import { onWrite } from "./on_write.ts";
import type { Config } from "./gate.ts";

function task(name: string, ...args: string[]): Result<State> {
  return { effects: [{ kind: "task", name, args, detached: false }] };
}

const check: Check<Config, State> = async (event, context) => {
  switch (event.name) {
    case "sessionStart":
      return (await import("./session_start.ts")).sessionStart(event, context);
    case "prompt": {
      const prompt = event.typedPrompt;
      return prompt === null ? {} : (await import("./on_prompt.ts")).onPrompt(event, context, prompt);
    }
    case "beforeTool":
      return onWrite(event, context);
    case "afterTool": {
      const { isAutoMemory } = await import("../../core/work/memory/mirror/copy.ts");
      const pages = event.call.changes.filter(({ kind, path }) => kind !== "delete" && isAutoMemory(path));
      return pages.length > 0 ? { effects: pages.flatMap(({ path }) => task("mirror", path).effects!) } : {};
    }
    case "beforeCompaction": {
      const work = JSON.stringify(context.stateOf(WORK_GATE) ?? {});
      return event.agentId ? {} : task("write-handoff", event.sessionId, event.transcriptPath, work);
    }
    default:
      return {};
  }
};

export default check;
