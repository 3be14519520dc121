import { compose, noteSection, ruleSection } from "../../core/deliver/context/compose.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { RuleIndex } from "../../core/deliver/retrieval/rules.ts";
import type { Delivered } from "../../core/deliver/retrieval/stored.ts";
import type { FileMemory } from "../../core/work/memory/for_file.ts";
import type { Result } from "../kit/gate.ts";
import { type Context, deliver, guidanceSection, overflow, seenBy, type State } from "./deliver.ts";

/** The file's `own` rules are the floor of a write: none is left out without a word. */
export async function deliverWrite(
  event: HookEvent,
  context: Context,
  rules: RuleIndex,
  own: readonly Delivered[],
  { history, questions, notices }: FileMemory,
): Promise<Result<State>> {
  const floor = ruleSection("Rules for the file that you are writing. Follow them:", own);
  const sections = [
    // Gates run side by side, so the prompt that changed the phase still saw the old one.
    await guidanceSection(rules, context),
    noteSection("The history of the file that you are writing:", history),
    noteSection("Open questions on the file that you are writing:", questions),
  ];
  const composed = compose(floor, sections, seenBy(event, context), context.config.max_chars, "rule");
  return deliver(event, context, composed, { notices: [...overflow(composed.left, "write of this file"), ...notices] });
}
