import { compose } from "../../core/context/compose.ts";
import { noteSection, ruleSection, textSection } from "../../core/context/items.ts";
import { checkoutAt } from "../../core/git/checkout.ts";
import { projectOf } from "../../core/git/project.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { briefing, recallFor } from "../../core/memory/decisions/recall.ts";
import { documentsFor } from "../../core/memory/documents/search.ts";
import { openRules } from "../../core/retrieval/rules.ts";
import type { Result } from "../kit/gate.ts";
import { type Context, deliver, floorSection, guidanceSection, overflow, seenBy, type State } from "./deliver.ts";

/** The floor, the rules that fit, the guidance for the work at hand, and what the project remembers. */
export async function onPrompt(event: HookEvent, context: Context, prompt: string): Promise<Result<State>> {
  const { projectDir, config } = context;
  const rules = await openRules(projectDir);
  const project = projectOf(projectDir);
  const opening = !context.state()?.briefed;
  const brief = opening ? briefing(project) : null;
  const decisions = recallFor(project, prompt).filter(({ id }) => !brief?.includes(id));
  const documents = await documentsFor(project, prompt, checkoutAt(projectDir)?.top);
  const sections = [
    ruleSection("Rules that fit this request. Follow those that apply:", rules.search(prompt)),
    guidanceSection(rules, context),
    textSection("A briefing, for background.", brief),
    noteSection("Earlier decisions that may bear on this request:", decisions),
    noteSection("From the project's documents, for background:", documents),
  ];
  const composed = compose(floorSection(rules), sections, seenBy(event, context), config.max_chars);
  const problems = opening ? rules.problems.map((problem) => `trimwrit: ${problem}`) : [];
  // A briefing that found no room waits for the next prompt.
  const opened = opening && composed.text.includes(brief ?? "");
  return deliver(event, context, composed, {
    notices: [...overflow(composed.left), ...problems],
    ...opened && { prepare: (state) => ({ ...state, briefed: true }) },
  });
}
