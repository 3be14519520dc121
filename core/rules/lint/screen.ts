// Holds lint's own advice against `whyItStays`.
import type { Ledger } from "../ledger/ledger.ts";
import { namedIn, type Request, whyItStays } from "../remove/may_go.ts";
import type { RuleFile } from "../files/rule_files.ts";
import { FINDING_KINDS } from "./checks.ts";
import { type Document, ruleFileOf } from "./markdown/document.ts";
import type { Cut, Finding, Lines, Replace } from "./finding.ts";
import type { Move, Suggestion } from "./suggestion.ts";

/** The question that a fix or a suggestion of this kind puts. */
export function requestOf(
  file: RuleFile,
  { kind, edit, isFix }: { kind: string; edit: Cut | Replace | Move; isFix: boolean },
  staysElsewhere: (lines: Lines) => boolean,
): Request {
  return {
    file,
    line: edit.line,
    end: edit.action === "replace" ? edit.line : edit.end,
    ground: isFix ? "finding" : "suggestion",
    action: edit.action,
    leave: edit.action === "move" ? edit.leave : undefined,
    isRunState: kind === "run-state" && edit.action === "cut",
    staysElsewhere: edit.action === "cut" && edit.leave
      ? () => true
      : kind === "duplicate"
      ? staysElsewhere
      : undefined,
  };
}

function withoutDeleting(remedy: string, why: string): string {
  const rest = remedy.replace(/,? or delete [^.]*| Otherwise delete [^.]*\./, "")
    .replace(/^Delete [^.]*?, or (\w)/, (_, first: string) => first.toUpperCase());
  return `${/^Delete/.test(rest) ? "Correct it by hand." : rest} The text stays: ${why}.`;
}

/** Holds findings and suggestions against what may go. */
export class Screen {
  readonly #files: Map<string, { file: RuleFile; own: boolean }>;

  constructor(readonly ledger: Ledger, documents: readonly Document[]) {
    this.#files = new Map(
      documents.map((one) => [one.piece.name, { file: ruleFileOf(one), own: one.piece.scope === "project" }]),
    );
  }

  #why(name: string, kind: string, edit: Cut | Replace | Move, isFix: boolean, byHand = false): string | null {
    const { file, own } = this.#files.get(name) ?? {};
    if (!file) return null;
    // A duplicate's finding shows the copy, and the user's own files are shown under their real names.
    const request = {
      ...requestOf(file, { kind, edit, isFix }, () => true),
      named: namedIn("/", own ? [] : [file.path]),
    };
    const block = byHand && file.blocks.find(({ line, endLine }) => line <= edit.line && edit.line <= endLine);
    const rule = block && this.ledger.rules.find(({ id }) => id === block.rule);
    return whyItStays(this.ledger, block && rule ? { ...request, whole: { rule, block } } : request);
  }

  /** The finding with no advice to delete what stays. With `keepFix`, the caller asks again before it makes the fix. */
  finding(finding: Finding, keepFix: boolean): Finding[] {
    const { file, kind, line, end = line, fix, remedy } = finding;
    const deletes = /\bdelete\b/i.test(remedy) && !FINDING_KINDS[kind]?.isAboutForm;
    if (!fix && !deletes) return [finding];
    const why = this.#why(file, kind, fix ?? { action: "cut", line, end }, true, !fix);
    if (why === null) return [finding];
    // Nothing is wrong with a rule that is only said twice, once by a tool.
    if (kind === "enforced" && this.ledger.damage.length === 0) return [];
    const { fix: _, ...unfixed } = finding;
    return [{ ...keepFix ? finding : unfixed, remedy: deletes ? withoutDeleting(remedy, why) : remedy }];
  }

  allows({ file, kind, change }: Suggestion): boolean {
    return this.#why(file, kind, change, false) === null;
  }
}
