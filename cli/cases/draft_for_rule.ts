import { payForDraft } from "../../core/cases/draft/draft.ts";
import { attachCases } from "../../core/rules/approve.ts";
import type { Listed } from "../../core/rules/catalog.ts";
import { safetyWords } from "../../core/rules/safety.ts";
import { EXIT } from "../command.ts";
import { type Asking, spenderForQuestions } from "../measuring/session.ts";
import { note } from "../output.ts";
import { noteDrafted, noteNoDraft } from "./draft_notes.ts";

/** `rule approve --draft`: gives a private rule cases. `dir` is where the model is chosen. Returns the exit code. */
export async function draftForRule(
  listed: Listed,
  options: Asking,
  signal: AbortSignal,
): Promise<number> {
  const spender = await spenderForQuestions(options, signal);
  note(`Drafting cases for ${listed.name} takes at most one call to ${spender.model}.`);
  const request = {
    root: listed.ledger.root,
    group: listed.rule.id,
    text: listed.rule.text ?? "",
    kind: "rule",
    isSafety: safetyWords({ text: listed.rule.text ?? "" }) !== null,
  } as const;
  const outcome = await payForDraft(request, spender, signal);
  note(`cost: ${spender.cap.total}`);
  if (outcome.kind === "cases") {
    attachCases(listed, outcome.cases);
    return noteDrafted();
  }
  if (outcome.kind === "failed") return noteNoDraft(outcome.failure);
  note(
    `no case was drafted: ${outcome.reason}\nWrite one with trimwrit log and trimwrit case, and cite it with --case.`,
  );
  return EXIT.finding;
}
