// Which names are in the project's source files, and which were when a rule file named them.
import { readGit } from "../git/run.ts";
import type { Repository } from "./repository.ts";

/** Prose repeats stale names, and the cases of trimwrit quote the rules. */
const NOT_SOURCE = ["*.md", "*.mdx", "*.mdc", "*.markdown", "*.rst", "*.cursorrules", "*.trimwrit/*"];
const SOURCE = ["--", ".", ...NOT_SOURCE.map((glob) => `:(exclude,icase)${glob}`)];

/** Keeps a pattern within what PCRE compiles and Windows passes to a program. */
const LONGEST_PATTERN = 24_000;
const MOST_COMMITS_OF_A_FILE = 200;
/** All searches of old commits together read at most this many files. */
const MOST_OLD_FILES = 30_000;
const MOST_OLD_COMMITS = 20;
const MOST_REMOVALS = 20;

/** Shared beginnings are written once, so that a search costs about as much for 1,000 words as for one. */
function anyOf(words: readonly string[]): string {
  const rests = new Map<string, string[]>();
  for (const word of words) {
    if (word !== "" && !rests.get(word[0]!)?.push(word.slice(1))) rests.set(word[0]!, [word.slice(1)]);
  }
  const choices = [...rests].map(([first, rest]) => first + anyOf(rest));
  const isOptional = words.includes("");
  if (choices.length === 0 || (choices.length === 1 && !isOptional)) return choices.join("");
  return `(?:${choices.join("|")})${isOptional ? "?" : ""}`;
}

/** Runs `git grep` for whole words, which have only letters, digits, `_` and `-`. Null when it fails. */
async function grep(top: string, words: readonly string[], flags: string[], where: string[]): Promise<string | null> {
  const pattern = `\\b${anyOf(words)}\\b`;
  if (pattern.length > LONGEST_PATTERN) {
    const half = words.length >> 1;
    const parts = [
      await grep(top, words.slice(0, half), flags, where),
      await grep(top, words.slice(half), flags, where),
    ];
    return parts.includes(null) ? null : parts.join("");
  }
  const command = ["grep", "-Io", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", ...flags];
  let result = await readGit(top, [...command, "-P", "-e", pattern, ...where]);
  // Git may be built without PCRE.
  if (result.code === 128) result = await readGit(top, [...command, "-wF", "-f", "-", ...where], words.join("\n"));
  return result.ending === "exit" && result.code <= 1 && !/^error/m.test(result.stderr) ? result.stdout : null;
}

/** Those of the words, in lower case, that a source file has in any case. Null when the search fails. */
export async function wordsInSource(repository: Repository, words: ReadonlySet<string>): Promise<Set<string> | null> {
  const found = new Set<string>();
  // A word that is in most files is in a sample too, and would only make the output of the search huge.
  const code = repository.files.filter((file) => /\.(?:[jt]sx?|py|go|rs|java|kt|cs|rb|php|swift|c|cpp)$/.test(file));
  for (let at = 0; at < code.length; at += Math.ceil(code.length / 40)) {
    for (const word of repository.text(code[at]!)?.slice(0, 50_000).toLowerCase().match(/\w+/g) ?? []) {
      if (words.has(word)) found.add(word);
    }
  }
  const rest = [...words].filter((word) => !found.has(word));
  const output = rest.length === 0 ? "" : await grep(repository.top, rest, ["-hi", "--untracked"], SOURCE);
  if (output === null) return null;
  for (const [word] of output.matchAll(/[\w-]+/g)) found.add(word.toLowerCase());
  return found;
}

/** Where a name was, in the commit that last wrote it into a rule file. */
export interface Sighting {
  file: string;
  commit: string;
}

/** Answers from the history, within one allowance of work. */
export class OldSource {
  #commits = 0;
  #oldFiles = 0;
  #removals = 0;
  #isPartial = false;
  #wasAsked = false;

  constructor(private readonly repository: Repository) {}

  /** Why a question may have gone unanswered, as a whole sentence for `skip`. */
  async gap(): Promise<string | null> {
    if (this.#isPartial) return "Not every name was looked for in the history, which is too large or incomplete.";
    return this.#wasAsked ? (await this.repository.history()).gap : null;
  }

  /**
   * The names that were in a source file when they were last written into `ruleFile`. A line that tells of a removal, in
   * whatever language, is written after it, so its name is not among them.
   */
  async sightings(ruleFile: string, names: ReadonlySet<string>): Promise<Map<string, Sighting>> {
    const { top, files } = this.repository;
    this.#wasAsked = true;
    const only = ["--", `:(literal)${ruleFile}`];
    const commits = await readGit(top, ["rev-list", `--max-count=${MOST_COMMITS_OF_A_FILE}`, "HEAD", ...only]);
    const log = await readGit(top, ["diff-tree", "--stdin", "--root", "-p", "-U0", ...only], commits.stdout);
    const edits = await readGit(top, ["diff-index", "-p", "-U0", "HEAD", ...only]);
    const written = new Map<string, string[]>();
    const left = new Set(names);
    let commit = "";
    for (const line of `${edits.stdout}\n${log.stdout}`.split("\n")) {
      if (/^[0-9a-f]{40,}$/.test(line)) commit = line;
      for (const word of line[0] === "+" ? line.match(/\w+/g) ?? [] : []) {
        if (left.delete(word) && commit && !written.get(commit)?.push(word)) written.set(commit, [word]);
      }
    }
    const sightings = new Map<string, Sighting>();
    for (const [commit, words] of written) {
      const where = await this.#whereToLook(commit, files.length);
      const output = where?.length === 0 ? "" : where && await grep(top, words, ["-z"], [commit, ...where]);
      if (output === null) this.#isPartial = true;
      for (const [, file, word] of output?.matchAll(/^\w+:([^\0\n]*)\0(\w+)$/gm) ?? []) {
        if (!sightings.has(word!)) sightings.set(word!, { file: file!, commit });
      }
    }
    return sightings;
  }

  /** Only a file that has changed since can have lost a name. Null when the allowance is used up. */
  async #whereToLook(commit: string, size: number): Promise<string[] | null> {
    if (++this.#commits > MOST_OLD_COMMITS) return null;
    const diff = ["diff-index", "-z", "--name-only", "--diff-filter=DM", commit, ...SOURCE];
    const changed = (await readGit(this.repository.top, diff)).stdout.split("\0").slice(0, -1);
    if (changed.length === 0) return [];
    if (changed.length <= 150) return ["--", ...changed.map((file) => `:(literal)${file}`)];
    return (this.#oldFiles += size) > MOST_OLD_FILES ? null : SOURCE;
  }

  /** The short hash of the commit that took the name out of that file, when it can be found cheaply. */
  async removal(name: string, { file, commit }: Sighting): Promise<string | undefined> {
    if (++this.#removals > MOST_REMOVALS) return undefined;
    const { top } = this.repository;
    const only = ["--", `:(literal)${file}`];
    const commits = await readGit(top, ["rev-list", `--max-count=${MOST_COMMITS_OF_A_FILE}`, `${commit}..`, ...only]);
    const found = await readGit(
      top,
      ["diff-tree", "--stdin", "-r", "--name-only", `-S${name}`, ...only],
      commits.stdout,
    );
    return /^[0-9a-f]{7}/.exec(found.stdout)?.[0];
  }
}
