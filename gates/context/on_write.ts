// Most writes have nothing to be told, so this only looks, and loads the rest once it has found something.
import { projectOf } from "../../core/base/git/project.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { memoryFolder } from "../../core/work/paths.ts";
import { openRules } from "../../core/deliver/retrieval/rules.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { WORK_GATE, type WorkState } from "../../core/work/state.ts";
import type { Result } from "../kit/gate.ts";
import type { Context, State } from "./deliver.ts";
import type { FileMemory } from "./file_memory.ts";

/** What bears on the files that are about to be written. */
export async function onWrite(event: HookEvent, context: Context): Promise<Result<State>> {
  const paths = (await context.analysis()).writes.flatMap(({ kind, path }) => kind === "write" && path ? path : []);
  if (paths.length === 0) return {};
  const rules = await openRules(context.projectDir);
  const project = projectOf(context.projectDir);
  const own = [
    ...new Map((await Promise.all(paths.map((path) => rules.forFile(path)))).flat().map((rule) => [rule.uid, rule]))
      .values(),
  ];
  const { mode, phase } = (context.stateOf(WORK_GATE) ?? {}) as WorkState;
  const guidance = mode ? await rules.forWork(mode, phase) : [];
  const memory: FileMemory = { history: [], questions: [], notices: [] };
  for (const path of statOf(memoryFolder(project)) ? paths : []) {
    const { history, questions, notices } = await (await import("./file_memory.ts")).fileMemory(project, path);
    memory.history.push(...history);
    memory.questions.push(...questions);
    memory.notices.push(...notices);
  }
  if ([own, guidance, ...Object.values(memory)].every(({ length }) => length === 0)) return {};
  return (await import("./deliver_write.ts")).deliverWrite(event, context, rules, own, memory);
}
