import { payForDraft } from "../../core/cases/draft/draft.ts";
import type { Correction } from "../../core/rules/ledger/ledger.ts";
import type { Root } from "../../core/base/store/root.ts";
import { EXIT } from "../command.ts";
import { type Asking, spenderForQuestions } from "../measuring/session.ts";
import { note, print } from "../output.ts";
import { noteDrafted, noteNoDraft } from "./draft_notes.ts";
import { saveCases } from "./save.ts";

/** `case ID --draft`. Returns the exit code. */
export async function draftForCorrection(
  root: Root,
  correction: Correction,
  options: Omit<Asking, "dir">,
  signal: AbortSignal,
): Promise<number> {
  const spender = await spenderForQuestions({ ...options, dir: root.dir }, signal);
  note(`Drafting cases for correction ${correction.id} takes one call to ${spender.model}.`);
  const request = { root, group: correction.id, text: correction.text, kind: "correction" } as const;
  const outcome = await payForDraft(request, spender, signal);
  print(`cost: ${spender.cap.total}`);
  if (outcome.kind === "cases") {
    saveCases(root, correction, outcome.cases);
    return noteDrafted();
  }
  if (outcome.kind === "failed") return noteNoDraft(outcome.failure);
  const [cause, remedy] = outcome.kind === "rejected"
    ? ["the draft is rejected", "Run this again, or write the case with --prompt."]
    : ["a replay cannot test this correction", "A case that you write with --prompt may use tools."];
  note(`${cause}: ${outcome.reason}\nNo case was written. ${remedy}`);
  return EXIT.finding;
}
