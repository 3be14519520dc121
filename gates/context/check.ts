import { projectOf } from "../../core/base/git/project.ts";
import { lastOfEach } from "../../core/base/memo.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { openRules } from "../../core/deliver/retrieval/rules.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { isAutoMemory, memoryFolder } from "../../core/work/paths.ts";
import { WORK_GATE, type WorkState } from "../../core/work/state.ts";
import type { Effect, Result } from "../kit/gate.ts";
import type { Context, State } from "./deliver.ts";

function task(name: string, ...args: string[]): Effect {
  return { kind: "task", name, args, detached: false };
}

/** Most writes have nothing to be told, so this only looks, and loads the rest once it has found something. */
async function beforeWrite(event: HookEvent, context: Context): Promise<Result<State>> {
  const paths = (await context.analysis()).writes.flatMap(({ kind, path }) => kind === "write" && path ? path : []);
  if (paths.length === 0) return {};
  const rules = await openRules(context.projectDir);
  const project = projectOf(context.projectDir);
  const forFiles = (await Promise.all(paths.map((path) => rules.forFile(path)))).flat();
  const own = lastOfEach(forFiles, (rule) => rule.uid);
  const { mode, phase } = (context.stateOf(WORK_GATE) ?? {}) as WorkState;
  const guidance = mode ? await rules.forWork(mode, phase) : [];
  const memory = statOf(memoryFolder(project))
    ? await (await import("../../core/work/memory/for_file.ts")).fileMemory(project, paths)
    : { history: [], questions: [], notices: [] };
  if ([own, guidance, ...Object.values(memory)].every(({ length }) => length === 0)) return {};
  return (await import("./deliver_write.ts")).deliverWrite(event, context, rules, own, memory);
}

export default async function check(event: HookEvent, context: Context): Promise<Result<State>> {
  switch (event.name) {
    case "sessionStart":
      return (await import("./session_start.ts")).sessionStart(event, context);
    case "prompt": {
      const prompt = event.typedPrompt;
      return prompt === null ? {} : (await import("./on_prompt.ts")).onPrompt(event, context, prompt);
    }
    case "beforeTool":
      return beforeWrite(event, context);
    case "afterTool": {
      const pages = event.call.changes.filter(({ kind, path }) => kind !== "delete" && isAutoMemory(path));
      return pages.length > 0 ? { effects: pages.map(({ path }) => task("mirror", path)) } : {};
    }
    case "beforeCompaction": {
      const work = JSON.stringify(context.stateOf(WORK_GATE) ?? {});
      return event.agentId ? {} : { effects: [task("write-handoff", event.sessionId, event.transcriptPath, work)] };
    }
    default:
      return {};
  }
}
