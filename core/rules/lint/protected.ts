// What lint has to say of the ledger's hold on a file, and its own advice held against `whyItStays`.
import { excerpt } from "../../base/text.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { pinClashes } from "../ledger/pin.ts";
import { findBlocks } from "../files/blocks.ts";
import { brokenMarkers } from "../files/broken_markers.ts";
import { namedIn, type Request, whyItStays } from "../remove/may_go.ts";
import type { RuleFile } from "../files/rule_files.ts";
import { listUnits } from "../units/units.ts";
import type { LintInput } from "./check.ts";
import type { Document } from "./markdown/document.ts";
import type { Cut, Finding, Lines, Replace } from "./finding.ts";
import type { Move, Suggestion } from "./suggestion.ts";

export function ruleFileOf({ piece: { path, name }, text }: Document): RuleFile {
  return { path, name, text, blocks: findBlocks(path, text) };
}

export function brokenPairs({ documents, ledger }: LintInput): Finding[] {
  return documents.flatMap((document) =>
    brokenMarkers(ledger, ruleFileOf(document))
      .map((fault): Finding => ({ file: document.piece.name, kind: "broken-marker", ...fault }))
  );
}

/** Pins that hold nothing: another branch removed the rule, or its words are gone from the file. */
export function lostPins({ documents, ledger }: LintInput): Finding[] {
  const clashes = pinClashes(ledger).map(({ rule, ...fault }): Finding => (
    { file: rule.target ?? ".trimwrit/ledger.jsonl", line: 1, kind: "lost-pin", ...fault }
  ));
  const names = new Set(documents.map(({ piece }) => piece.name));
  const pinned = ledger.rules.filter(({ status, origin, target }) =>
    status === "pinned" && origin === "adopted" && names.has(target ?? "")
  );
  if (pinned.length === 0) return clashes;
  const held = new Set(listUnits(ledger, documents.map(ruleFileOf)).flatMap(({ id, pinnedWith }) => [id, pinnedWith]));
  const stands = (words: string | null): boolean => !!words && documents.some(({ text }) => text.includes(words));
  return clashes.concat(
    pinned.filter(({ id, text }) => !held.has(id) && !stands(text)).map(({ id, target, text }) => ({
      file: target!,
      line: 1,
      kind: "lost-pin",
      message: `${id} is pinned, and nothing here reads like it any more${text ? `: "${excerpt(text, 60)}"` : ""}.`,
      remedy: `Pin the unit that took its place, if any, and run trimwrit rule pin --clear ${id}.`,
    })),
  );
}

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
    staysElsewhere: kind === "duplicate" ? staysElsewhere : undefined,
  };
}

/** Their remedies take out no words of a rule. */
const ABOUT_FORM: readonly string[] = ["conflict-marker", "scope-ignored", "file-never-loaded", "broken-marker"];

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
    const deletes = /\bdelete\b/i.test(remedy) && !ABOUT_FORM.includes(kind);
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
