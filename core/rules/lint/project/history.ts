// Only git's plumbing is used: it starts no pager, diff driver or signature check that a repository has configured.
import { readGit } from "../../../base/git/run.ts";
import { nameOf, parentOf } from "./relative.ts";

const MOST_COMMITS = 5000;
const MOST_COMMITS_OF_A_FILE = 300;
const MOST_VERSIONS = 100;
const DIFF = ["diff-tree", "--stdin", "-r", "-z", "--name-status"];

/** The newest commit that took away a file, or a file of a folder. */
export interface Removal {
  path: string;
  /** The whole hash. */
  commit: string;
}

interface Change extends Removal {
  /** Where a renamed file went. */
  to?: string;
}

function changesIn(output: string): Change[] {
  const fields = output.split("\0");
  const changes: Change[] = [];
  for (let at = 0, commit = ""; at < fields.length - 1; at++) {
    const field = fields[at]!;
    if (field.length >= 40) commit = field;
    else changes.push({ commit, path: fields[++at] ?? "", to: field[0] === "R" ? fields[++at] : undefined });
  }
  return changes;
}

/** What `git diff-tree` with these options prints for the newest commits of a range that changed a file. */
export async function diffsOf(top: string, file: string, options: string[], range = "HEAD"): Promise<string> {
  const only = ["--", `:(literal)${file}`];
  const commits = await readGit(top, ["rev-list", `--max-count=${MOST_COMMITS_OF_A_FILE}`, range, ...only]);
  return (await readGit(top, ["diff-tree", "--stdin", ...options, ...only], commits.stdout)).stdout;
}

/** The texts of some files in the newest commits that changed one, the newest first. A missing file is empty. */
export async function versionsOf(top: string, files: string[]): Promise<{ commit: string; texts: string[] }[]> {
  const only = files.map((file) => `:(literal)${file}`);
  const listed = await readGit(top, ["rev-list", `--max-count=${MOST_COMMITS_OF_A_FILE}`, "HEAD", "--", ...only]);
  const commits = listed.stdout.split("\n").filter(Boolean);
  const texts = await textsOf(top, commits.flatMap((commit) => files.map((file) => `${commit}:${file}`)));
  return commits.map((commit, at) => ({ commit, texts: files.map((_, n) => texts[at * files.length + n] ?? "") }));
}

/** Each name is a commit, a colon and a path. */
async function textsOf(top: string, names: string[]): Promise<string[]> {
  const asked = names.map((name) => `${name}\n`).join("");
  const { stdout } = await readGit(top, ["cat-file", "--batch=%(objectname) begins"], asked);
  return stdout.split(/^(?:[\da-f]{40,} begins|[\da-f]{40,}\^?:.* missing)\n/m).slice(1);
}

/** A commit as a message names it. */
export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

/** What the newest commits of the current branch took away. A path may have come back since: ask the repository. */
export class History {
  readonly #byPath = new Map<string, Removal>();
  readonly #byName: Map<string, Removal[]>;

  private constructor(
    private readonly top: string,
    removals: readonly Removal[],
    /** Why there is no history or only a part, as a whole sentence for `skip`. */
    readonly gap: string | null,
  ) {
    for (const { path, commit } of removals) {
      for (let at = path; at !== "" && !this.#byPath.has(at); at = parentOf(at)) {
        this.#byPath.set(at, { path: at, commit });
      }
    }
    this.#byName = Map.groupBy(this.#byPath.values(), ({ path }) => nameOf(path));
  }

  static async read(top: string, inGit: boolean): Promise<History> {
    const none = "This is no git repository, so what only its history can prove was not checked.";
    if (!inGit) return new History(top, [], none);
    const [commits, shallow] = await Promise.all([
      readGit(top, ["rev-list", "--no-merges", `--max-count=${MOST_COMMITS}`, "HEAD", "--"]),
      readGit(top, ["rev-parse", "--is-shallow-repository"]),
    ]);
    const { code, stdout } = await readGit(top, [...DIFF, "--no-renames", "--diff-filter=D"], commits.stdout);
    const isWhole = code === 0 && shallow.stdout.trim() !== "true";
    const gap = "This clone lacks part of its history, so what only that can prove was not checked.";
    return new History(top, changesIn(stdout), isWhole ? null : gap);
  }

  removalOf(path: string): Removal | undefined {
    return this.#byPath.get(path);
  }

  /** Removals of the files and folders whose path ends in this name, or in these parts. Newest first. */
  named(end: string): Removal[] {
    return (this.#byName.get(nameOf(end)) ?? []).filter(({ path }) => path === end || path.endsWith(`/${end}`));
  }

  /** Whether a file had this line already before each of the commits, while the removed path still existed. */
  async hadLines(file: string, asked: readonly { removal: Removal; line: string }[]): Promise<boolean[]> {
    const commits = [...new Set(asked.map(({ removal }) => removal.commit))].slice(0, MOST_VERSIONS);
    if (commits.length === 0) return [];
    const versions = await textsOf(this.top, commits.map((commit) => `${commit}^:${file}`));
    const lines = versions.map((text) => new Set(text.split("\n").map((line) => line.trim())));
    return asked.map(({ removal, line }) => lines[commits.indexOf(removal.commit)]?.has(line.trim()) ?? false);
  }

  /** Where each of these commits put its path, for those that it renamed. A folder counts when most of it went to one place. */
  async renames(removals: readonly Removal[]): Promise<Map<string, string>> {
    const renames = new Map<string, string>();
    if (removals.length === 0) return renames;
    const commits = [...new Set(removals.map(({ commit }) => `${commit}\n`))].join("");
    const diff = (alike: string) => readGit(this.top, [...DIFF, alike, "-l1000", "--diff-filter=DR"], commits);
    const similar = await diff("-M70%");
    // A partial clone lacks the old contents, and can still tell a rename that changed nothing.
    const changes = changesIn((similar.code === 0 ? similar : await diff("-M100%")).stdout);
    for (const { path, commit } of new Map(removals.map((removal) => [removal.path, removal])).values()) {
      const folder = `${path}/`;
      const places = changes
        .filter((change) => change.commit === commit && (change.path === path || change.path.startsWith(folder)))
        .map(({ path: from, to }) => {
          const rest = from.slice(path.length);
          return to?.endsWith(rest) ? to.slice(0, to.length - rest.length) : "";
        });
      const moved = places.filter(Boolean);
      if (new Set(moved).size === 1 && moved.length > places.length * 0.75) renames.set(path, moved[0]!);
    }
    return renames;
  }
}
