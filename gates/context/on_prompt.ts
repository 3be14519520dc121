import { compose, fittingSection, nearSection, noteSection, textSection } from "../../core/deliver/context/compose.ts";
import { projectOf } from "../../core/base/git/project.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { memoryFolder, plansPath } from "../../core/work/paths.ts";
import { rulesForPrompt } from "../../core/deliver/retrieval/ranked.ts";
import { openRules } from "../../core/deliver/retrieval/rules.ts";
import { statOf } from "../../core/base/store/paths.ts";
import type { Result } from "../kit/gate.ts";
import { type Context, deliver, floorSection, guidanceSection, overflow, seenBy, type State } from "./deliver.ts";

/** The floor, the rules that fit, the guidance for the work at hand, and what the project remembers. */
export async function onPrompt(event: HookEvent, context: Context, prompt: string): Promise<Result<State>> {
  const { projectDir, config } = context;
  const rules = await openRules(projectDir);
  const project = projectOf(projectDir);
  const opening = !context.state()?.briefed;
  const { briefing, decisions, documents } = statOf(plansPath(project.id)) ?? statOf(memoryFolder(project))
    ? await (await import("../../core/work/memory/for_prompt.ts")).promptMemory(projectDir, prompt, opening)
    : { briefing: null, decisions: [], documents: [] };
  const { fitting, near } = await rulesForPrompt(rules, prompt);
  const seen = seenBy(event, context);
  const sections = [
    fittingSection(fitting),
    await guidanceSection(rules, context),
    textSection("A briefing, for background.", briefing),
    noteSection("Earlier decisions that may bear on this request:", decisions),
    noteSection("From the project's documents, for background:", documents),
    nearSection(near, seen),
  ];
  const composed = compose(await floorSection(rules), sections, seen, config.max_chars);
  const problems = opening ? rules.problems.map((problem) => `trimwrit: ${problem}`) : [];
  // A briefing that found no room waits for the next prompt.
  const opened = opening && composed.text.includes(briefing ?? "");
  return deliver(event, context, composed, {
    notices: [...overflow(composed.left), ...problems],
    ...opened && { prepare: (state) => ({ ...state, briefed: true }) },
  });
}
