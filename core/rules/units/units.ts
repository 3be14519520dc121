import { ruleTokens } from "../../host/rule_tokens.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isActive, type Rule } from "../ledger/rule.ts";
import {
  openRuleFile,
  type Placed,
  placeRules,
  readRuleFiles,
  recordedBlocks,
  type RuleFile,
} from "../files/rule_files.ts";
import { realPath, statOf, userPath } from "../../base/store/paths.ts";
import { identify, inheritedPins, keepListed, knownUnits, lastListed } from "./identify.ts";
import { fingerprints, type Known, knownOf, sectionHash, wordsHash } from "./fingerprint.ts";
import { type ByRow, isBigTable, type Piece, pieceBlock, splitPieces } from "./split.ts";
import { isProse } from "../../host/harness/piece.ts";
import { memoized } from "../../base/memo.ts";
import { unlessFixable } from "../../base/errors.ts";

/** One hand-written rule, which can be cut from its file alone. */
export interface Unit extends Omit<Piece, "fixed" | "overlaps"> {
  id: string;
  file: RuleFile;
  /** An estimate, per request. */
  tokens: number;
  /** Its adopted rule, when the ledger has one that is live or pinned. */
  rule: Rule | null;
  /** The id of a pinned rule whose words are now a part of this unit, or the table of which it is a row. */
  pinnedWith?: string;
}

/** The pieces of a file that are units. A file that is not prose has none. */
export function unitPieces(ledger: Ledger, file: RuleFile): Piece[] {
  if (!isProse(file.path)) return [];
  // A table that cuts have made small stays split, or its rows would lose their cases and pins.
  const known = new Set(ledger.rules.flatMap((rule) => knownOf(rule) ?? []).flatMap((it) => [it.hash, it.section]));
  const byRow: ByRow = (rows, headings) =>
    isBigTable(rows) || known.has(sectionHash(headings)) || rows.some((row) => known.has(wordsHash(row)));
  return splitPieces(file.text, recordedBlocks(ledger, file), byRow).filter(({ fixed }) => !fixed);
}

/** Finds, among a piece's `overlaps`, the words of a pinned rule that is no longer a unit of its own. */
function lostPins({ rules }: Ledger, found: ReadonlySet<string>): (overlaps: readonly string[]) => string | undefined {
  const lost = rules.filter(({ id, status }) => status === "pinned" && !found.has(id));
  const ids = new Map(lost.flatMap((rule) => knownOf(rule) ?? []).map(({ hash, id }) => [hash, id]));
  const idOf = memoized((text: string) => ids.get(wordsHash(text)));
  return (overlaps) => ids.size === 0 ? undefined : overlaps.map(idOf).find(Boolean);
}

/** The other files that held a known unit. Only they can tell a unit that has moved from a copy of it. */
function otherFiles({ root }: Ledger, known: readonly Known[], files: readonly RuleFile[]): RuleFile[] {
  const seen = new Set(files.map(({ path }) => realPath(path)));
  const open = (name: string): RuleFile[] => {
    const path = realPath(userPath(root.dir, name));
    if (seen.has(path) || !isProse(path) || !statOf(path)?.isFile) return [];
    seen.add(path);
    return [openRuleFile(root, name)];
  };
  return [...new Set(known.map(({ file }) => file))].flatMap((name) => unlessFixable(() => open(name), () => []));
}

/** The units of these files, and then those of every other file that was listed or adopted before. */
export function surveyUnits(ledger: Ledger, files: readonly RuleFile[]): Unit[] {
  const known = knownUnits(ledger, lastListed(ledger.root));
  const found = [...files, ...otherFiles(ledger, known, files)].flatMap((file) => {
    const pieces = unitPieces(ledger, file);
    return fingerprints(file.name, pieces).map((fingerprint, index) => ({ file, fingerprint, piece: pieces[index]! }));
  });
  const ids = identify(ledger, known, found.map(({ fingerprint }) => fingerprint));
  keepListed(ledger.root, found.map(({ fingerprint }) => ({ ...fingerprint, id: ids.get(fingerprint)! })));
  const rules = new Map(ledger.rules.filter(isActive).map((rule) => [rule.id, rule]));
  const pinAmong = lostPins(ledger, new Set(ids.values()));
  const inherited = inheritedPins(ledger, ids);
  return found.map(({ file, fingerprint, piece: { fixed: _fixed, overlaps, ...piece } }) => {
    const id = ids.get(fingerprint)!;
    const pinnedWith = pinAmong(overlaps) ?? inherited.get(fingerprint);
    return { id, file, ...piece, tokens: ruleTokens(`${piece.text}\n`), rule: rules.get(id) ?? null, pinnedWith };
  });
}

/** The units of these files, in order. It refreshes a private cache, and writes nothing in the project. */
export function listUnits(ledger: Ledger, files: readonly RuleFile[]): Unit[] {
  const wanted = new Set(files);
  return surveyUnits(ledger, files).filter(({ file }) => wanted.has(file));
}

/** An adopted unit in the form that is measured, cut and restored, like a marker block. */
export function placeUnit(unit: Unit & { rule: Rule }): Placed {
  return { file: unit.file, rule: unit.rule, block: pieceBlock(unit, unit.rule.id, unit.rule.cases) };
}

/** The adopted rules that have cases and stand in these files. Nothing is parsed when the ledger has none. */
export function placeAdopted(ledger: Ledger, files: readonly RuleFile[]): Placed[] {
  if (!ledger.rules.some((rule) => rule.origin === "adopted" && isActive(rule) && rule.cases.length > 0)) return [];
  return listUnits(ledger, files).flatMap(({ rule, ...unit }) =>
    rule?.cases.length ? placeUnit({ ...unit, rule }) : []
  );
}

/** Where a live rule stands in a file, or in those that its trigger lines point at. */
export function locate(ledger: Ledger, rule: Rule, target: string): Placed[] {
  const files = readRuleFiles(ledger.root, [target]);
  if (rule.origin !== "adopted") return placeRules(ledger, files).own.filter((placed) => placed.rule.uid === rule.uid);
  return listUnits(ledger, files).filter(({ id }) => id === rule.id).map((unit) => placeUnit({ ...unit, rule }));
}
