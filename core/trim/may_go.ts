import { oneLine, plainText } from "../base/text.ts";
import { safetyWords } from "../draft/safety.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { type Lines, overlap } from "../lint/finding.ts";
import { isMarkdown } from "../rules/markers.ts";
import type { RuleFile } from "../rules/rule_files.ts";
import { isInside, realPath } from "../store/paths.ts";
import { generatedBlocks } from "../units/foreign.ts";
import { splitPieces } from "../units/split.ts";
import { listUnits } from "../units/units.ts";
import type { Change } from "./changes.ts";

/** Lines that no change may touch, but for the exception that their kind allows. */
interface Guarded extends Lines {
  kind: "pinned" | "safety" | "marker" | "generated";
  why: string;
}

export function contains(outer: Lines, inner: Lines): boolean {
  return outer.line <= inner.line && inner.end <= outer.end;
}

/** The words of a rule, whatever their bullet, wrapping, emphasis or letter case. */
export function bareWords(text: string): string {
  return oneLine(text.replace(/^[ \t]*(?:[-*+]|\d+[.)]) /gm, "").replaceAll("*", "")).toLowerCase();
}

function guardedIn(ledger: Ledger, file: RuleFile): Guarded[] {
  const units = ledger.rules.some(({ origin }) => origin === "adopted") ? listUnits(ledger, [file]) : [];
  const pinned = units.filter(({ rule, pinnedWith }) => rule?.status === "pinned" || pinnedWith);
  const rules = new Map(units.map(({ start, rule }) => [start, rule]));
  const safety = splitPieces(file.text, file.blocks)
    .filter((piece) => safetyWords({ ...piece, rule: rules.get(piece.start) }));
  return [
    ...pinned.map(({ id, start, end }): Guarded => ({ kind: "pinned", line: start, end, why: `${id} is pinned` })),
    ...file.blocks.map(({ rule, line, endLine }): Guarded => (
      { kind: "marker", line, end: endLine, why: `it is part of the block of ${rule}` }
    )),
    ...generatedBlocks(file.text).map(({ line, end }): Guarded => (
      { kind: "generated", line, end, why: "it is part of a block that another tool writes" }
    )),
    ...safety.map(({ start, end }): Guarded => ({ kind: "safety", line: start, end, why: "it holds a safety rule" })),
  ];
}

interface Grounds {
  ledger: Ledger;
  /** The real paths of the files that the user named. */
  named: ReadonlySet<string>;
  /** Whether the words of these lines also stand elsewhere, in text that always loads and that no change touches. */
  staysElsewhere(file: RuleFile, lines: Lines): boolean;
}

/** Gives the one test of whether a change may be made to a file. It returns why not, or null. */
export function whyItStays(
  { ledger, named, staysElsewhere }: Grounds,
): (file: RuleFile, change: Change) => string | null {
  const guards = new Map<RuleFile, Guarded[]>();
  return (file, change) => {
    const real = realPath(file.path);
    if (!isInside(realPath(ledger.root.dir), real) && !named.has(real)) {
      return "the file is outside the project; name it to have it changed";
    }
    if (!isMarkdown(real)) return "trim edits only Markdown";
    if (!guards.has(file)) guards.set(file, guardedIn(ledger, file));
    const isRunState = change.kind === "run-state" && change.edit.action === "cut";
    const gives = (guard: Guarded): boolean => {
      if (guard.kind === "pinned" || guard.kind === "marker") return false;
      if (isRunState && contains(change, guard)) return true;
      if (guard.kind === "safety" && change.edit.action === "move") {
        const rule = plainText(file.text).split("\n").slice(guard.line - 1, guard.end).join("\n");
        return change.edit.leave.includes(rule);
      }
      return guard.kind === "safety" && change.kind === "duplicate" && contains(change, guard) &&
        staysElsewhere(file, guard);
    };
    return guards.get(file)!.find((guard) => overlap(guard, change) && !gives(guard))?.why ?? null;
  };
}
