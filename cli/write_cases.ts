import { payForDraft } from "../core/cases/draft/draft.ts";
import { amendRow, type Correction } from "../core/rules/ledger/ledger.ts";
import { type Root, withRootLock } from "../core/base/store/root.ts";
import { EXIT } from "./command.ts";
import { type Asking, spenderForQuestions } from "./measuring/session.ts";
import { note, print, warn } from "./output.ts";
import { attachCases } from "../core/rules/write/approve.ts";
import type { ListedRule } from "../core/rules/catalog.ts";
import { safetyWords } from "../core/rules/remove/safety.ts";
import type { Failure } from "../core/host/client.ts";
import { outageText } from "./measuring/outage.ts";
import { listCases } from "../core/cases/discover.ts";
import { type PreparedCase, writeCase } from "../core/cases/write.ts";
import { displayPath } from "../core/base/store/paths.ts";
import { appendRows } from "../core/rules/ledger/append.ts";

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

/** `rule approve --draft`: gives a private rule cases. `dir` is where the model is chosen. Returns the exit code. */
export async function draftForRule(
  listed: ListedRule,
  options: Asking,
  signal: AbortSignal,
): Promise<number> {
  const spender = await spenderForQuestions(options, signal);
  note(`Drafting cases for ${listed.name} takes at most one call to ${spender.model}.`);
  const request = {
    root: listed.root,
    group: listed.id,
    text: listed.text ?? "",
    kind: "rule",
    isSafety: safetyWords({ text: listed.text ?? "" }) !== null,
  } as const;
  const outcome = await payForDraft(request, spender, signal);
  note(`cost: ${spender.cap.total}`);
  if (outcome.kind === "cases") {
    attachCases(listed, outcome.cases, outcome.cues);
    return noteDrafted();
  }
  if (outcome.kind === "failed") return noteNoDraft(outcome.failure);
  note(
    `no case was drafted: ${outcome.reason}\nWrite one with trimwrit log and trimwrit case, and cite it with --case.`,
  );
  return EXIT.finding;
}

/** Returns the exit code. */
function noteDrafted(): number {
  note("A model wrote these cases. Read them before you rely on them.");
  return EXIT.done;
}

/** Returns the exit code. */
function noteNoDraft(failure: Failure): number {
  note(failure.outage ? outageText(failure) : `the model gave no draft: ${failure.reason}. Run this again.`);
  return EXIT.unmeasured;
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
