import { isSystemError, Refusal } from "../base/errors.ts";
import { isProse } from "../host/stage/instructions.ts";
import { estimateTokens } from "../host/tokens.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isActive, type Rule } from "../ledger/rule.ts";
import { recordedBlock } from "../rules/blocks.ts";
import { openRuleFile, type Placed, type RuleFile } from "../rules/rule_files.ts";
import { realPath, statOf, userPath } from "../store/paths.ts";
import { readCache, writeCache } from "./cache.ts";
import { identify, knownUnits } from "./identify.ts";
import { type Known, sight } from "./sighting.ts";
import { type Piece, pieceBlock, splitPieces } from "./split.ts";

/** One hand-written rule, which can be cut from its file alone. */
export interface Unit extends Omit<Piece, "fixed"> {
  id: string;
  file: RuleFile;
  /** An estimate, per request. */
  tokens: number;
  /** Its adopted rule, when the ledger has one that is live or pinned. */
  rule: Rule | null;
}

/** The pieces of a file that are units. A file that is not prose has none. */
export function unitPieces(ledger: Ledger, file: RuleFile): Piece[] {
  if (!isProse(file.path)) return [];
  const words = new Map(ledger.rules.map(({ id, text }) => [id, text]));
  const markers = file.blocks.map((block) => {
    const recorded = words.get(block.rule);
    return recorded === undefined ? block : recordedBlock(file, block, recorded);
  });
  return splitPieces(file.text, markers).filter(({ fixed }) => !fixed);
}

/** The other files that held a known unit. Only they can tell a unit that has moved from a copy of it. */
function otherFiles({ root }: Ledger, known: readonly Known[], files: readonly RuleFile[]): RuleFile[] {
  const seen = new Set(files.map(({ path }) => realPath(path)));
  return [...new Set(known.map(({ file }) => file))].flatMap((name) => {
    try {
      const path = realPath(userPath(root.dir, name));
      if (seen.has(path) || !isProse(path) || !statOf(path)?.isFile) return [];
      seen.add(path);
      return [openRuleFile(root, name)];
    } catch (error) {
      if (error instanceof Refusal || isSystemError(error)) return [];
      throw error;
    }
  });
}

/** The units of these files, and then those of every other file that was listed or adopted before. */
export function surveyUnits(ledger: Ledger, files: readonly RuleFile[]): Unit[] {
  const cache = readCache(ledger.root);
  const known = knownUnits(ledger, cache);
  const found = [...files, ...otherFiles(ledger, known, files)].flatMap((file) => {
    const pieces = unitPieces(ledger, file);
    return sight(file.name, pieces).map((sighting, index) => ({ file, sighting, piece: pieces[index]! }));
  });
  const ids = identify(ledger, known, found.map(({ sighting }) => sighting));
  writeCache(ledger.root, found.map(({ sighting }) => ({ ...sighting, id: ids.get(sighting)! })));
  const rules = new Map(ledger.rules.filter(isActive).map((rule) => [rule.id, rule]));
  return found.map(({ file, sighting, piece: { start, end, text, headings, lead } }) => {
    const id = ids.get(sighting)!;
    const tokens = estimateTokens(`${text}\n`);
    return { id, file, start, end, text, headings, lead, tokens, rule: rules.get(id) ?? null };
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
