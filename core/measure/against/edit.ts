// What an edit did to each rule, as far as reading can tell. It costs nothing.
import { join } from "@std/path";
import { oneLine } from "../../base/text.ts";
import type { TaskRule } from "../../cases/draft/group.ts";
import { shared, terms, words } from "../../cases/draft/words.ts";
import { readInstructions } from "../../host/harness/harness.ts";
import { findBlocks } from "../../rules/files/blocks.ts";
import type { Ledger } from "../../rules/ledger/ledger.ts";
import type { Lines } from "../../rules/lint/finding.ts";
import { isCalledSafety, isOverruled, safetyWords } from "../../rules/remove/safety.ts";
import { fingerprints, wordsHash } from "../../rules/units/fingerprint.ts";
import { identify, knownUnits, lastListed } from "../../rules/units/identify.ts";
import { sharesWords } from "../../rules/units/similarity.ts";
import { splitPieces } from "../../rules/units/split.ts";
import { unitPieces } from "../../rules/units/units.ts";
import { ALWAYS, NEVER, type Version, type VersionFile } from "./version.ts";

/** So many of the old rules that are most like an added one are tested, since it may contradict them. */
const NEIGHBOURS = 2;

interface Line extends Lines {
  file: string;
  text: string;
  headings: string[];
  when: string;
}

/** `moved`: the same words under another heading, or loaded on other occasions. */
export type Change = "removed" | "reworded" | "moved" | "unchanged";

/** A rule as the commit has it. */
export interface OldRule extends Line, Omit<TaskRule, "headings"> {
  change: Change;
  isSafety: boolean;
  /** It changed, or is much like an added rule, so it is worth a draft. */
  isAtRisk: boolean;
}

export interface Edit {
  rules: OldRule[];
  /** How many rules of the working tree the commit lacks. */
  added: number;
}

/** The words without their layout: wrapping, bullets, numbers, emphasis, comments and the lines of a table. */
function bare(text: string): string {
  const lines = text.split("\n").filter((line) => !/^[\s|:=*_-]+$/.test(line))
    .map((line) => line.trim().replace(/^(?:[-*+]|\d+[.)]|#+)\s/, ""))
    .map((line) => line.startsWith("|") ? line.replaceAll("|", " ") : line);
  return oneLine(readInstructions(lines.join("\n")).visible).normalize().split(/(`[^`]*`)/).map((part, at) =>
    at % 2
      ? part
      : part.replace(/(?<!\S)[*_]{1,3}(?=[\p{L}\p{N}]|$)|(?<=^|[\p{L}\p{N}.:!?])[*_]{1,3}(?![^\s.,:;])/gu, "")
  ).join("");
}

function linesOf(ledger: Ledger, { name, text, when }: VersionFile): Line[] {
  const path = join(ledger.root.dir, name);
  const blocks = findBlocks(path, text);
  const pieces = [
    ...unitPieces(ledger, { path, name, text, blocks }),
    ...splitPieces(text, blocks).filter(({ fixed }) => fixed),
    ...blocks.map((block) => ({ ...block, headings: [] })),
  ];
  // An import alone says nothing: what it brings in is compared.
  return pieces.filter(({ text }) => /[\p{L}\p{N}]/u.test(bare(text).replace(/(?<!\S)@\S+/g, "")))
    .map(({ line, end, text, headings }) => ({ file: name, line, end, text, headings, when }))
    .sort((a, b) => a.line - b.line);
}

function keyOf({ when, headings, text }: Line): string {
  return JSON.stringify([when, headings.map(bare), bare(text)]);
}

/** Those of `lines` that the other version does not say in the same place. */
function missing(lines: readonly Line[], others: readonly Line[], alike: ReadonlySet<string>): Line[] {
  const keys = new Set(others.map(keyOf));
  return lines.filter((line) => !alike.has(line.file) && !keys.has(keyOf(line)));
}

function neighboursOf(added: readonly Line[], old: readonly Line[]): Set<Line> {
  const known = old.map((line) => ({ line, terms: terms(words(line.text)) }));
  return new Set(added.flatMap(({ text }) => {
    const own = terms(words(text));
    return known.map(({ line, terms }) => ({ line, likeness: shared(own, terms) / Math.sqrt(terms.size) }))
      .filter(({ likeness }) => likeness > 0).sort((a, b) => b.likeness - a.likeness).slice(0, NEIGHBOURS)
      .map(({ line }) => line);
  }));
}

export function readEdit(ledger: Ledger, before: Version, now: Version): Edit {
  const old = before.files.flatMap((file) => linesOf(ledger, file));
  const current = now.files.flatMap((file) => linesOf(ledger, file));
  // A new layout may split the same words into other units.
  const whole = new Map(now.files.map(({ name, when, text }) => [name, when + bare(text)]));
  const alike = new Set(
    before.files.filter(({ name, when, text }) => whole.get(name) === when + bare(text)).map(({ name }) => name),
  );
  const [gone, added] = [new Set(missing(old, current, alike)), missing(current, old, alike)];
  const isLoaded = (line: Line) => ({ when }: Line): boolean => when !== NEVER || line.when === NEVER;
  const byWords = Map.groupBy(current, ({ text }) => bare(text));
  const oldWords = new Set(old.map(({ text }) => bare(text)));
  const fresh = added.filter(({ text }) => !oldWords.has(bare(text)));
  const neighbours = neighboursOf(fresh.filter(({ when }) => when !== NEVER), old.filter((line) => !gone.has(line)));

  const changeOf = (line: Line, isSafety: boolean): Change => {
    if (!gone.has(line)) return "unchanged";
    const same = byWords.get(bare(line.text))?.filter(isLoaded(line)) ?? [];
    const staysSafe = (other: Line): boolean => [ALWAYS, line.when].includes(other.when) && safetyWords(other) !== null;
    if (same.length > 0) return isSafety && same.some(staysSafe) ? "unchanged" : "moved";
    const isEdit = sharesWords(line.text);
    const edits = fresh.filter(isLoaded(line)).filter(({ text }) => isEdit(text));
    return edits.some((other) => !isSafety || safetyWords(other)) ? "reworded" : "removed";
  };
  const prints = [...Map.groupBy(old, ({ file }) => file)].flatMap(([file, lines]) => fingerprints(file, lines));
  const ids = identify(ledger, knownUnits(ledger, lastListed(ledger.root)), prints);
  const recorded = new Map(ledger.rules.map((rule) => [rule.id, rule]));
  const rules = old.map((line, at): OldRule => {
    const id = ids.get(prints[at]!)!;
    const subject = { ...line, rule: recorded.get(id) };
    const notSafety = isOverruled(subject);
    const isSafety = !notSafety && (safetyWords(subject) !== null || isCalledSafety(subject));
    const change = changeOf(line, isSafety);
    const isAtRisk = change !== "unchanged" || (neighbours.has(line) && !isSafety && line.when !== NEVER);
    return { ...line, id, words: wordsHash(line.text), notSafety, isSafety, change, isAtRisk };
  });
  return { rules, added: (gone.size > 0 ? fresh : added).length };
}
