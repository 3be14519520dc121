import { dirname, join } from "@std/path";
import { claudeConfigDir } from "../host/claude/folders.ts";
import type { Rule } from "./ledger/rule.ts";
import { isInside, realPath, statOf, userPath } from "../base/store/paths.ts";
import type { Root } from "../base/store/root.ts";
import type { Block } from "./blocks.ts";
import { markerSafe } from "./markers.ts";

/** Whether a rule in this file reaches every project. */
export function isGlobalFile(path: string): boolean {
  return isInside(claudeConfigDir(), path) || isInside(realPath(claudeConfigDir()), realPath(path));
}

/** Whether the file really lies in this root, and not in another root below it. */
export function liesInRoot(root: Root, path: string): boolean {
  const top = realPath(root.dir);
  const real = realPath(path);
  if (real === top || !isInside(top, real)) return false;
  for (let folder = dirname(real); folder !== top; folder = dirname(folder)) {
    if (folder === realPath(claudeConfigDir()) || statOf(join(folder, ".trimwrit", "ledger.jsonl"))) return false;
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
