import { Refusal } from "../../base/errors.ts";
import { ambiguous, type Ledger, sharedCases } from "../ledger/ledger.ts";
import { isActive, type Rule } from "../ledger/rule.ts";
import { readExact, writeAtomic } from "../../base/store/files.ts";
import { displayPath, isInside, realPath, statOf, userPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { type Block, findBlocks, recordedBlock } from "./blocks.ts";
import { isMarkdown, markerSafe } from "./markers.ts";
import { onDemandFolder, onDemandPath, triggeredId } from "./on_demand.ts";
import { dirname, join } from "@std/path";
import { host } from "../../host/registry.ts";

export interface RuleFile {
  /** Absolute. */
  path: string;
  /** The `displayPath` form. */
  name: string;
  /** Exact, with its byte order mark and line ends. */
  text: string;
  blocks: Block[];
}

/** A rule of this root, and where it stands. */
export interface Placed {
  file: RuleFile;
  block: Block;
  rule: Rule;
}

interface Placement {
  own: Placed[];
  foreign: { file: RuleFile; block: Block }[];
}

/** Reads a target as a user types it. One that does not exist yet is empty. */
export function openRuleFile(root: Root, target: string): RuleFile {
  const path = userPath(root.dir, target);
  const text = readExact(path) ?? "";
  return { path, name: displayPath(root.dir, path), text, blocks: findBlocks(path, text) };
}

/** The file's blocks, each as far as it goes by the words that the ledger has for its id. */
export function recordedBlocks({ rules }: Ledger, file: RuleFile): Block[] {
  const words = new Map(rules.map(({ id, text }) => [id, text]));
  return file.blocks.map((block) => words.has(block.rule) ? recordedBlock(file, block, words.get(block.rule)!) : block);
}

/** A link in a cloned repository must not get a key file from elsewhere sent to the model. */
function deferredFrom(root: Root, { blocks }: RuleFile): string[] {
  return blocks.flatMap((block) => triggeredId(block) ?? []).map((id) => onDemandPath(root, id))
    .filter((path) => isMarkdown(realPath(path)));
}

/**
 * Reads targets as a user types them, and the files that their trigger lines point at. A missing one is skipped, and
 * two names for one file give it once.
 */
export function readRuleFiles(root: Root, targets: readonly string[]): RuleFile[] {
  const files = new Map<string, RuleFile>();
  const queue = [...targets];
  for (const target of queue) {
    const path = realPath(userPath(root.dir, target));
    if (statOf(path) === null || files.has(path)) continue;
    const file = openRuleFile(root, target);
    files.set(path, file);
    queue.push(...deferredFrom(root, file));
  }
  return [...files.values()];
}

/**
 * Sorts the blocks into those of rules that are live or pinned in this ledger, and all others. Refuses when a block's
 * id, or the number of a case that it cites, was taken by two branches.
 */
export function placeRules(ledger: Ledger, files: readonly RuleFile[]): Placement {
  const rules = Map.groupBy(ledger.rules, ({ id }) => id);
  const takenTwice = sharedCases(ledger);
  const placement: Placement = { own: [], foreign: [] };
  for (const file of files) {
    for (const block of file.blocks) {
      // Taking out a trigger line says nothing about its rule, which is measured in its own file.
      if (triggeredId(block) !== null) continue;
      const namesakes = rules.get(block.rule) ?? [];
      const rule = namesakes.find((rule) => isActive(rule) && isBlockOf(ledger.root, file.path, block, rule));
      if (!rule) {
        placement.foreign.push({ file, block });
        continue;
      }
      if (namesakes.length > 1) throw ambiguous(block.rule, namesakes, false);
      const shared = block.cases.find((item) => takenTwice.has(item));
      if (shared) {
        throw new Refusal(
          `case ${shared} is ambiguous: more than one branch took that number. Run trimwrit doctor --fix, or in the ` +
            `marker of ${block.rule} at ${file.name}:${block.line}, write the whole name of the case's folder in its place.`,
        );
      }
      placement.own.push({ file, block: recordedBlock(file, block, rule.text), rule });
    }
  }
  return placement;
}

/** Whether a rule in this file reaches every project. */
export function isGlobalFile(path: string): boolean {
  return isInside(host.userDir(), path) || isInside(realPath(host.userDir()), realPath(path));
}

/** Whether the file really lies in this root, and not in another root below it. */
export function liesInRoot(root: Root, path: string): boolean {
  const top = realPath(root.dir);
  const real = realPath(path);
  if (real === top || !isInside(top, real)) return false;
  for (let folder = dirname(real); folder !== top; folder = dirname(folder)) {
    if (folder === realPath(host.userDir()) || statOf(join(folder, ".trimwrit", "ledger.jsonl"))) return false;
  }
  return true;
}

/** Whether the block has the rule's words or its incident. Ids, cases and dates coincide too easily to count. */
export function resembles(block: Block, rule: Rule): boolean {
  if (block.text === rule.text) return true;
  return !!block.incident && !!rule.incident && markerSafe(block.incident) === markerSafe(rule.incident);
}

/** Whether a block that carries the rule's id is that rule, and not another root's with the same id. */
export function isBlockOf(root: Root, path: string, block: Block, rule: Rule): boolean {
  const expected = rule.target === null || realPath(userPath(root.dir, rule.target)) === realPath(path);
  // Any two of the three signs will do, so a rule may be reworded, moved within the root, or kept outside it.
  return [expected, liesInRoot(root, path), resembles(block, rule)].filter(Boolean).length >= 2;
}

export type BlockFinder = (rule: Rule) => Placed[];

/** Indexes the files, and returns a search for a rule's own blocks. Unlike `placeRules`, it refuses nothing. */
export function blockFinder(root: Root, files: readonly RuleFile[]): BlockFinder {
  const all = files.flatMap((file) => file.blocks.map((block) => ({ file, block })));
  const byId = Map.groupBy(all, ({ block }) => block.rule);
  return (rule) =>
    (byId.get(rule.id) ?? []).filter(({ file, block }) => isBlockOf(root, file.path, block, rule))
      .map(({ file, block }) => ({ file, block: recordedBlock(file, block, rule.text), rule }));
}

/** A change to one file, in exact text. */
export interface Edit {
  path: string;
  name: string;
  before: string;
  after: string;
}

export function editOf({ path, name, text }: RuleFile, after: string): Edit {
  return { path, name, before: text, after };
}

/**
 * Writes the change. A deferred rule's file that it leaves empty is deleted. `record` runs just before the change
 * counts, when a full disk can no longer stop it.
 */
export function saveEdit(root: Root, { path, before, after }: Edit, record?: () => void): void {
  const emptied = after === "" && dirname(path) === onDemandFolder(root) && statOf(path) !== null;
  if (!emptied && after !== before) return writeAtomic(path, after, { whenReady: record });
  record?.();
  if (emptied) Deno.removeSync(path);
}

export function unclosedFence({ name }: RuleFile): Refusal {
  return new Refusal(`${name} has a code fence that never ends, and the rule would be inside it. Close it first.`);
}
