// Finds the repositories under some folders that have a harness.
import { basename, dirname, join, resolve, SEPARATOR } from "@std/path";
import { compareText } from "../../base/text.ts";
import { homeDir, isInside, realPath, userPath } from "../../base/store/paths.ts";
import { DEFAULT_EVALS, rootAt } from "../../base/store/root.ts";
import { entriesOf, kindOf } from "../../base/store/folders.ts";
import { type Harness, harnessAt } from "../../host/harness/harness.ts";
import { INSTRUCTION_NAMES } from "../../host/harness/subfolders.ts";
import { host } from "../../host/registry.ts";
import { attempt } from "../../base/errors.ts";
import { distinctBy } from "@std/collections/distinct-by";

const MAX_DEPTH = 6;
const OTHER_NAMES = ["GEMINI.md", "AGENTS.override.md"];
const SKIPPED = /^(?:node_modules|\.git|(?:.*\.)?worktrees|__pycache__|dist|build|\.?venv|_archive|plugins)$/;

/** The nearest folder with a `.git`, or else the folder that was scanned. Paths are absolute. */
export interface Repo {
  dir: string;
  /** What looks like a harness file by its name, each once: a folder's own, then its subfolders' by name. */
  files: string[];
  /** Its own `evals`, else the first one below it that is not in another repository. */
  evals: string | null;
}

interface Survey {
  /** Those with a harness file or with records of their own, sorted by path. */
  repos: Repo[];
  /** Folders that could not be read. */
  unreadable: string[];
}

/** The folders to scan, absolute: `roots` beats `laptop`, which beats the `fallback`. */
export function scanRoots(roots: readonly string[], laptop: boolean, fallback: string): string[] {
  if (roots.length > 0) return roots.map((root) => userPath(Deno.cwd(), root));
  return laptop ? [host.userDir(), join(homeDir(), "Code")] : [fallback];
}

/** Whether the folder is `.claude/NAME`, or `NAME` in the Claude config folder. */
function isHarnessFolder(folder: string, name: string): boolean {
  return folder.endsWith(SEPARATOR + name) &&
    (basename(dirname(folder)) === ".claude" || dirname(folder) === host.userDir());
}

function isHarnessFile(folder: string, name: string): boolean {
  if (name === "SKILL.md" && isHarnessFolder(dirname(folder), "skills")) return true;
  return INSTRUCTION_NAMES.includes(name) || OTHER_NAMES.includes(name) ||
    (name.endsWith(".md") && isHarnessFolder(folder, "rules"));
}

/** The git folder that a linked worktree belongs to. Null for anything else, such as a submodule. */
function mainOfWorktree(folder: string): string | null {
  const gitDir = resolve(folder, Deno.readTextFileSync(join(folder, ".git")).replace(/^gitdir:/, "").trim());
  return basename(dirname(gitDir)) === "worktrees" ? realPath(dirname(dirname(gitDir))) : null;
}

/** `join` would normalise the whole path again for every folder of the tree. */
function childOf(folder: string, name: string): string {
  return folder.endsWith(SEPARATOR) ? folder + name : folder + SEPARATOR + name;
}

class Walk {
  readonly repos = new Map<string, Repo>();
  readonly unreadable = new Set<string>();
  /** For each linked worktree, the checkout that it was made from. */
  readonly worktrees = new Map<Repo, string>();
  /** The repository of each folder so far, by its real path, since scanned folders may overlap. */
  readonly #owners = new Map<string, Repo>();

  visit(folder: string, real: string, outer: Repo | null, depth: number): void {
    const entries = entriesOf(folder);
    if (entries === null) return void this.unreadable.add(folder);
    const git = entries.find(({ name }) => name === ".git");
    const known = this.#owners.get(real);
    const repo = known ?? (outer && !git ? outer : { dir: folder, files: [], evals: null });
    if (!known) {
      this.#owners.set(real, repo);
      if (repo !== outer) this.repos.set(real, repo);
      const main = git?.isFile && attempt(() => mainOfWorktree(folder));
      if (main) this.worktrees.set(repo, dirname(main));
      for (const { name, isDirectory } of entries) {
        if (name === DEFAULT_EVALS && kindOf(join(folder, name)) === "folder") repo.evals ??= join(folder, name);
        if (isDirectory || !isHarnessFile(folder, name)) continue;
        if (kindOf(join(folder, name)) === "file") repo.files.push(join(folder, name));
      }
    }
    for (const { name, isDirectory } of depth < MAX_DEPTH ? entries : []) {
      // A link is not a directory here, so there is no loop to fall into. A skill may well be named build.
      if (!isDirectory || (SKIPPED.test(name) && !isHarnessFolder(folder, "skills"))) continue;
      this.visit(childOf(folder, name), childOf(real, name), repo, depth + 1);
    }
  }
}

/** Where a repository's ledger really is, or null when it has none. */
function ledgerOf({ dir }: Repo): string | null {
  const path = rootAt(dir).ledger;
  return kindOf(path) === "file" ? realPath(path) : null;
}

/** Walks the folders, six levels deep. One that does not exist is skipped. */
export function findRepos(roots: readonly string[]): Survey {
  const walk = new Walk();
  const tops = roots.filter((root) => kindOf(root) === "folder").map((root) => ({ root, real: realPath(root) }));
  for (const { root, real } of tops.sort((a, b) => compareText(a.real, b.real))) walk.visit(root, real, null, 0);

  const copies = [...walk.worktrees].filter(([, main]) => walk.repos.get(main)?.files.length).map(([{ dir }]) => dir);
  const found = [...walk.repos.values()].filter(({ dir }) => !copies.some((copy) => isInside(copy, dir)));
  const inUse = new Set(found.filter(({ files }) => files.length > 0).map(ledgerOf));
  // A repository that only holds the file behind another's linked ledger is not one more harness.
  const repos = found.filter((repo) => repo.files.length > 0 || (ledgerOf(repo) && !inUse.has(ledgerOf(repo))));
  for (const repo of repos) repo.files = distinctBy(repo.files, realPath);
  return { repos: repos.sort((a, b) => compareText(a.dir, b.dir)), unreadable: [...walk.unreadable] };
}

/** A repository's harness, and the paths of its rule files and skills. */
export function harnessOf({ dir, files }: Repo): { harness: Harness; paths: string[] } {
  const subfolders = files.some((path) => dirname(path) !== dir && !isInside(join(dir, host.projectFolder), path));
  const harness = harnessAt(dir, { subfolders });
  const skills = host.name === "claude"
    ? files.filter((path) => basename(path) === "SKILL.md")
    : harness.pieces.filter(({ kind, scope }) => kind === "skill" && scope === "project").map(({ path }) => path);
  const { atStart, others } = harness.ruleFiles;
  return { harness, paths: [...[...atStart, ...others].map((name) => userPath(dir, name)), ...skills] };
}
