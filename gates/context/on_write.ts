import { resolve } from "@std/path";
import { compose } from "../../core/context/compose.ts";
import { ruleSection } from "../../core/context/items.ts";
import { projectOf } from "../../core/git/project.ts";
import { editedPath, type HookEvent } from "../../core/host/event.ts";
import { memoryFolder } from "../../core/memory/folder.ts";
import { openRules } from "../../core/retrieval/rules.ts";
import { statOf } from "../../core/store/paths.ts";
import type { Result } from "../kit/gate.ts";
import { type Context, deliver, guidanceSection, seenBy, type State } from "./deliver.ts";

/** What bears on the file that is about to be written. */
export async function onWrite(event: HookEvent, context: Context): Promise<Result<State>> {
  if (editedPath(event) === "") return {};
  const path = resolve(event.cwd, editedPath(event));
  const rules = await openRules(context.projectDir);
  const project = projectOf(context.projectDir);
  const sections = [
    ruleSection("Rules for the file that you are writing. Follow them:", rules.forFile(path)),
    // Gates run side by side, so the prompt that changed the phase still saw the old one.
    guidanceSection(rules, context),
    ...statOf(memoryFolder(project)) ? (await import("./file_memory.ts")).fileMemory(project, path) : [],
  ];
  if (sections.every(({ items }) => items.length === 0)) return {};
  return deliver(event, context, compose(null, sections, seenBy(event, context), context.config.max_chars));
}
