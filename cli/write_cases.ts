import { displayPath } from "../core/base/store/paths.ts";
import { type Root, withRootLock } from "../core/base/store/root.ts";
import { listCases } from "../core/cases/discover.ts";
import { type DraftedCases, type DraftOutcome, payForDraft } from "../core/cases/draft/draft.ts";
import { type PreparedCase, writeCase } from "../core/cases/write.ts";
import type { ListedRule } from "../core/rules/catalog.ts";
import { appendRows } from "../core/rules/ledger/append.ts";
import { amendRow, type Correction } from "../core/rules/ledger/ledger.ts";
import { safetyWords } from "../core/rules/remove/safety.ts";
import { attachCases } from "../core/rules/write/approve.ts";
import { EXIT } from "./command.ts";
import { outageText } from "./measuring/outage.ts";
import { type Asking, spenderForQuestions } from "./measuring/session.ts";
import { note, print, warn } from "./output.ts";

/** Stores the cases of a draft, or says why there are none. Returns the exit code. */
function finish(
  outcome: DraftOutcome,
  save: (drafted: DraftedCases) => void,
  explain: (reason: string) => string,
): number {
  if (outcome.kind === "cases") {
    save(outcome);
    note("A model wrote these cases. Read them before you rely on them.");
    return EXIT.done;
  }
  if (outcome.kind === "failed") {
    const { failure } = outcome;
    note(failure.outage ? outageText(failure) : `the model gave no draft: ${failure.reason}. Run this again.`);
    return EXIT.unmeasured;
  }
  note(explain(outcome.reason));
  return EXIT.finding;
}

/** `case ID --draft`. Returns the exit code. */
export async function draftForCorrection(
  root: Root,
  correction: Correction,
  options: Omit<Asking, "dir">,
  signal: AbortSignal,
): Promise<number> {
  const { id: group, text } = correction;
  const spender = await spenderForQuestions({ ...options, dir: root.dir }, signal);
  note(`Drafting cases for correction ${group} takes one call to ${spender.model}.`);
  const outcome = await payForDraft({ root, group, text, kind: "correction" }, spender, signal);
  print(`cost: ${spender.cap.total}`);
  const [cause, remedy] = outcome.kind === "rejected"
    ? ["the draft is rejected", "Run this again, or write the case with --prompt."]
    : ["a replay cannot test this correction", "A case that you write with --prompt may use tools."];
  const explain = (reason: string): string => `${cause}: ${reason}\nNo case was written. ${remedy}`;
  return finish(outcome, ({ cases }) => saveCases(root, correction, cases), explain);
}

/** `rule approve --draft`: gives a private rule cases. `dir` is where the model is chosen. Returns the exit code. */
export async function draftForRule(listed: ListedRule, options: Asking, signal: AbortSignal): Promise<number> {
  const [{ root, id: group }, text] = [listed, listed.text ?? ""];
  const spender = await spenderForQuestions(options, signal);
  note(`Drafting cases for ${listed.name} takes at most one call to ${spender.model}.`);
  const isSafety = safetyWords({ text }) !== null;
  const outcome = await payForDraft({ root, group, text, kind: "rule", isSafety }, spender, signal);
  note(`cost: ${spender.cap.total}`);
  const explain = (reason: string): string =>
    `no case was drafted: ${reason}\nWrite one with trimwrit log and trimwrit case, and cite it with --case.`;
  return finish(outcome, ({ cases, cues }) => attachCases(listed, cases, cues), explain);
}

/** Writes a correction's cases, records that in the ledger, and says what was written and what was there before. */
export function saveCases(root: Root, correction: Correction, cases: readonly PreparedCase[]): void {
  const backups = withRootLock(root, () => {
    const backups = cases.map(writeCase);
    appendRows(root, [amendRow(correction, "case", correction.id)]);
    return backups;
  });
  for (const [at, { testCase }] of cases.entries()) {
    print(`wrote ${displayPath(Deno.cwd(), testCase.dir)}`);
    if (backups[at]) note(`The files that it replaces are kept in ${backups[at]}`);
  }
  for (const { name, dir } of listCases(root)) {
    if (!name.startsWith(`${correction.id}-`) || cases.some(({ testCase }) => testCase.name === name)) continue;
    const newer = cases.length === 1 ? "this one replaces" : "these replace";
    warn(`${displayPath(Deno.cwd(), dir)} is also case ${correction.id}. Delete it if ${newer} it.`);
  }
}
