// Lint advises no removal that `whyItStays` would refuse.
import type { RuleFile } from "../files/rule_files.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { namedIn, type Request, whyItStays } from "../remove/may_go.ts";
import { FINDING_KINDS } from "./checks.ts";
import type { Cut, Finding, Lines, Move, Replace, Suggestion } from "./finding.ts";
import type { Document } from "./markdown/document.ts";

interface Change {
  kind: string;
  edit: Cut | Replace | Move;
  isFix: boolean;
}

/** The question that a fix or a suggestion of this kind puts. */
export function requestOf(
  file: RuleFile,
  { kind, edit, isFix }: Change,
  staysElsewhere: (lines: Lines) => boolean,
): Request {
  const isImported = edit.action === "cut" && edit.leave;
  return {
    file,
    line: edit.line,
    end: edit.action === "replace" ? edit.line : edit.end,
    ground: isFix ? "finding" : "suggestion",
    action: edit.action,
    leave: edit.action === "move" ? edit.leave : undefined,
    isRunState: kind === "run-state" && edit.action === "cut",
    staysElsewhere: isImported ? () => true : kind === "duplicate" ? staysElsewhere : undefined,
  };
}

function withoutDeleting(remedy: string, why: string): string {
  const rest = remedy.replace(/,? or delete [^.]*| Otherwise delete [^.]*\./, "")
    .replace(/^Delete [^.]*?, or (\w)/, (_, first: string) => first.toUpperCase());
  return `${/^Delete/.test(rest) ? "Correct it by hand." : rest} The text stays: ${why}.`;
}

/** `byHand`: the user is told to delete it, and would delete a rule's block whole. */
function whyStays(ledger: Ledger, document: Document, change: Change, byHand = false): string | null {
  // A duplicate's finding shows the copy, and the user's own files are shown under their real names.
  const named = namedIn("/", document.piece.scope === "project" ? [] : [document.path]);
  const request = { ...requestOf(document, change, () => true), named };
  const at = change.edit.line;
  const block = byHand && document.blocks.find(({ line, end }) => line <= at && at <= end);
  const rule = block && ledger.rules.find(({ id }) => id === block.rule);
  return whyItStays(ledger, block && rule ? { ...request, whole: { rule, block } } : request);
}

/** The finding with no advice to delete what stays. With `keepFix`, the caller asks again before it makes the fix. */
export function allowedFinding(
  ledger: Ledger,
  document: Document | undefined,
  finding: Finding,
  keepFix: boolean,
): Finding | null {
  const { kind, line, end = line, fix, remedy } = finding;
  const deletes = /\bdelete\b/i.test(remedy) && !FINDING_KINDS[kind]?.isAboutForm;
  if (!document || (!fix && !deletes)) return finding;
  const why = whyStays(ledger, document, { kind, edit: fix ?? { action: "cut", line, end }, isFix: true }, !fix);
  if (why === null) return finding;
  // Nothing is wrong with a rule that is only said twice, once by a tool.
  if (kind === "enforced" && ledger.damage.length === 0) return null;
  return { ...finding, remedy: deletes ? withoutDeleting(remedy, why) : remedy, fix: keepFix ? fix : undefined };
}

export function allowsSuggestion(ledger: Ledger, document: Document, { kind, change }: Suggestion): boolean {
  return whyStays(ledger, document, { kind, edit: change, isFix: false }) === null;
}
