// How the free step of `trim` is shown.
import { sumOf } from "@std/collections/sum-of";
import { count, excerpt } from "../../core/base/text.ts";
import type { Change } from "../../core/measure/trim/changes.ts";
import type { FreeStep, Proposal } from "../../core/measure/trim/free_step.ts";
import { everyChange } from "../../core/measure/trim/plan.ts";
import type { Finding, Suggestion } from "../../core/rules/lint/finding.ts";
import type { LintResult } from "../../core/rules/lint/lint.ts";
import { printDiff } from "../diff.ts";
import type { ProposalJson } from "../json_measuring.ts";
import { print } from "../output.ts";
import { printTable } from "../table.ts";

const MOST_SHOWN = 10;

export function placeOf({ file, line, end = line }: Pick<Finding, "file" | "line" | "end">): string {
  return `${file}:${line}${end > line ? `-${end}` : ""}`;
}

/** `about 900 tokens before, 600 after (33% less)`. */
export function beforeAndAfter({ before, after }: Proposal["tokens"]): string {
  const share = Math.round(100 * (before - after) / Math.max(before, 1));
  return `about ${count(before, "token")} before, ${after} after${share > 0 ? ` (${share}% less)` : ""}`;
}

/** `3 missing-path, 1 vague`, the most frequent first. */
export function byKind(items: readonly { kind: string }[]): string {
  return [...Map.groupBy(items, ({ kind }) => kind)].sort(([, a], [, b]) => b.length - a.length)
    .map(([kind, group]) => `${group.length} ${kind}`).join(", ");
}

/** The largest few, a line each. */
export function printSuggestions(suggestions: readonly Suggestion[], hostOption = ""): void {
  if (suggestions.length === 0) return;
  const tokens = count(sumOf(suggestions, ({ tokens }) => tokens), "token");
  print(`\n${count(suggestions.length, "suggestion")}, about ${tokens}: ${byKind(suggestions)}.`, "bold");
  printTable(
    [{ gap: 2 }, { align: "right", gap: 2 }, { gap: 2 }, { gap: 2 }, { gap: 2 }],
    suggestions.toSorted((a, b) => b.tokens - a.tokens).slice(0, MOST_SHOWN).map((one) => [
      one.id,
      `${one.tokens}`,
      one.kind,
      placeOf(one),
      { text: one.change.action === "move" ? `to ${one.change.to}` : excerpt(one.message, 60), color: "dim" },
    ]),
  );
  if (suggestions.length > MOST_SHOWN) print(`  and ${suggestions.length - MOST_SHOWN} smaller ones.`);
  print(
    `trimwrit trim${hostOption} --budget 0 --take all shows the diff, and --apply makes it. ` +
      "--take also accepts a kind or an id.",
  );
}

export function printSkipped(skipped: LintResult["skipped"]): void {
  for (const { check, why } of skipped) print(`Not checked (${check}): ${why}`, "dim");
}

function printLeft({ left, blocked }: Proposal): void {
  if (left.length > 0) print(`\n${count(left.length, "finding")} for you to settle: ${byKind(left)}.`, "yellow");
  for (const finding of left.slice(0, MOST_SHOWN)) {
    print(`  ${placeOf(finding)}: ${finding.kind}: ${finding.message}`);
    print(`    ${finding.why ? `Not fixed: ${finding.why}.` : finding.remedy}`, "dim");
  }
  if (left.length > MOST_SHOWN) print(`  and ${left.length - MOST_SHOWN} more: trimwrit lint lists them.`);
  const untaken = blocked.filter(({ change }) => !change.finding);
  if (untaken.length > 0) print(`\n${count(untaken.length, "suggestion")} not taken:`, "yellow");
  for (const { change, why } of untaken) print(`  ${change.id}  ${placeOf(change)}: ${why}.`);
}

function suggestionsOf(free: FreeStep, offered: readonly Change[]): Suggestion[] {
  const byId = new Map(free.lint.suggestions.map((one) => [one.id, one]));
  return offered.map(({ id, line, end }) => {
    const suggestion = byId.get(id)!;
    return { ...suggestion, line, end, change: { ...suggestion.change, line, end } };
  });
}

function actionOf({ edit }: Change): string {
  return edit.action === "move" ? `move to ${edit.to}` : edit.action;
}

/** The diff, the evidence for each change, what is left, and the totals. `call` is set once the changes are made. */
export function printProposal(free: FreeStep, proposal: Proposal, call: string | null): void {
  const { edits, offered, tokens } = proposal;
  const changes = everyChange(proposal);
  for (const edit of edits.toReversed()) {
    if (edit.before === "") print(`+++ ${edit.name}: a new file, for the text that moves there`, "bold");
    else printDiff(edit);
  }
  if (changes.length > 0) print(`\n${count(changes.length, "change")}: ${byKind(changes)}.`, "bold");
  for (const change of changes) print(`  ${change.id}  ${placeOf(change)}  ${actionOf(change)}: ${change.evidence}`);
  printLeft(proposal);
  printSuggestions(suggestionsOf(free, offered));
  printSkipped(free.lint.skipped);
  if (changes.length === 0) {
    const size = `about ${count(tokens.before, "token")} on every request`;
    return print(`${proposal.left.length + offered.length > 0 ? "\n" : ""}No fix to make without a model: ${size}.`);
  }
  print(`\nOn every request: ${beforeAndAfter(tokens)}.`, "green");
  if (call === null) {
    print(`Nothing was changed yet. --apply makes ${changes.length > 1 ? "these changes" : "this change"}.`);
  } else print(`Applied. trimwrit rule restore ${call} undoes it all, and the id of a change undoes that one.`);
}

export function proposalJson(free: FreeStep, proposal: Proposal, call: string | null): ProposalJson {
  const { blocked, left, offered } = proposal;
  return {
    call,
    changes: everyChange(proposal).map(({ id, kind, file, line, end, evidence, edit }) => (
      { id, kind, file, line, end, action: edit.action, to: edit.action === "cut" ? null : edit.to, evidence }
    )),
    blocked: blocked.map(({ change: { id, kind, file, line, end }, why }) => ({ id, kind, file, line, end, why })),
    findings: left,
    suggestions: suggestionsOf(free, offered),
    skipped: free.lint.skipped,
  };
}
