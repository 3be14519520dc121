// Most writes have nothing to be told, so this only looks, and loads the rest once it has found something.
import { resolve } from "@std/path";
import { projectOf } from "../../core/git/project.ts";
import { editedPath, type HookEvent } from "../../core/host/event.ts";
import { memoryFolder } from "../../core/memory/folder.ts";
import { openRules } from "../../core/retrieval/rules.ts";
import { statOf } from "../../core/store/paths.ts";
import { WORK_GATE, type WorkState } from "../../core/work/state.ts";
import type { Result } from "../kit/gate.ts";
import type { Context, State } from "./deliver.ts";

/** What bears on the file that is about to be written. */
export async function onWrite(event: HookEvent, context: Context): Promise<Result<State>> {
  if (editedPath(event) === "") return {};
  const path = resolve(event.cwd, editedPath(event));
  const rules = await openRules(context.projectDir);
  const project = projectOf(context.projectDir);
  const own = await rules.forFile(path);
  const { mode, phase } = (context.stateOf(WORK_GATE) ?? {}) as WorkState;
  const guidance = mode ? await rules.forWork(mode, phase) : [];
  const memory = statOf(memoryFolder(project))
    ? await (await import("./file_memory.ts")).fileMemory(project, path)
    : { history: [], questions: [], notices: [] };
  if ([own, guidance, ...Object.values(memory)].every(({ length }) => length === 0)) return {};
  return (await import("./deliver_write.ts")).deliverWrite(event, context, rules, own, memory);
}
