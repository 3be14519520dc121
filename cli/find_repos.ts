import { fromHome } from "../core/base/store/paths.ts";
import { findRepos, type Repo, scanRoots } from "../core/inspect/inventory/walk.ts";
import { kindOf } from "../core/base/store/folders.ts";
import { warn } from "./output.ts";

export const SCAN_FLAGS = {
  roots: { type: "words", value: "DIR", help: "The folders to scan (default: the root)" },
  laptop: { type: "switch", help: "Scan the Claude config folder and ~/Code" },
} as const;

/** The repositories that `audit` and `adopt` work on. Warns of each folder that is left out. */
export function scanFor(flags: { roots: string[]; laptop: boolean }, dir: string): Repo[] {
  const roots = scanRoots(flags.roots, flags.laptop, dir);
  for (const path of roots) if (kindOf(path) !== "folder") warn(`${fromHome(path)} is not a folder. It is skipped.`);
  const { repos, unreadable } = findRepos(roots);
  for (const path of unreadable) warn(`${fromHome(path)} cannot be read. It is skipped.`);
  if (repos.length === 0) warn(`no harness file was found in ${roots.map(fromHome).join(", ")}.`);
  return repos;
}
