// Files that usually change together.
import { join } from "@std/path";
import { compareText } from "../../../base/text.ts";
import type { Project } from "../../../base/git/project.ts";
import { pack, unpack, withTable, writeTable } from "../../../base/search/table.ts";
import { readCache, writeCache } from "../../../base/store/cache.ts";
import { memoryFolder } from "../../paths.ts";
import type { Changed } from "./commits.ts";

export interface Companion {
  path: string;
  /** The commits that changed both files. */
  together: number;
  /** The commits that changed the file that was asked about. */
  of: number;
}

const CACHE = "companions.index";
/** A larger commit is a sweep, such as a reformat, and says nothing about any two files. */
const LARGEST_COMMIT = 30;
const LEAST = { commits: 3, share: 0.5 };
const MOST_COMPANIONS = 3;

/** The files of each commit under the names that they have now, without those that are gone. */
function underPresentNames(newestFirst: readonly Changed[][]): string[][] {
  const present = new Map<string, string | null>();
  return newestFirst.map((changes) => {
    const names = changes.map(({ path, type }) => {
      if (!present.has(path)) present.set(path, type === "delete" ? null : path);
      return present.get(path) ?? null;
    });
    changes.forEach(({ from }, at) => from !== undefined && present.set(from, names[at] ?? null));
    return changes.length > LARGEST_COMMIT ? [] : [...new Set(names.filter((name) => name !== null))];
  });
}

/** Replaces the cache with what these commits show. */
export function learnCompanions(project: Project, newestFirst: readonly Changed[][]): void {
  const pairs = underPresentNames(newestFirst).flatMap((files) => files.map((path) => ({ path, files })));
  const entries = new Map<string, Uint32Array>();
  for (const [path, commits] of Map.groupBy(pairs, (pair) => pair.path)) {
    if (commits.length < LEAST.commits) continue;
    const companions = [...Map.groupBy(commits.flatMap(({ files }) => files), (other) => other)]
      .map(([other, times]): Companion => ({ path: other, together: times.length, of: commits.length }))
      .filter((other) => other.path !== path && other.together >= Math.max(LEAST.commits, other.of * LEAST.share))
      .sort((a, b) => b.together - a.together || compareText(a.path, b.path));
    if (companions.length > 0) entries.set(path, pack(companions.slice(0, MOST_COMPANIONS)));
  }
  writeCache(join(memoryFolder(project), CACHE), (file) => writeTable(file, entries));
}

/** Strongest first. `path` starts at the checkout's top. */
export function companionsOf(project: Project, path: string): Companion[] {
  const file = join(memoryFolder(project), CACHE);
  return readCache(file, () => withTable(file, (table) => unpack<Companion[]>(table, path))) ?? [];
}

export function describeCompanions(path: string, companions: readonly Companion[]): string {
  const others = companions.map((other) => `${other.path} (${other.together} of ${other.of} commits)`);
  return `${path} usually changes with ${others.join(", ")}`;
}
