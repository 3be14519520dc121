// Which names are in the project's source files, and which were when a rule file named them.
import { readGit } from "../../../base/git/run.ts";
import { diffsOf } from "./history.ts";
import type { Repository } from "./repository.ts";

/** Prose repeats stale names, and the cases of trimwrit quote the rules. */
const NOT_SOURCE = ["*.md", "*.mdx", "*.mdc", "*.markdown", "*.rst", "*.cursorrules", "*.trimwrit/*"];
const SOURCE = ["--", ".", ...NOT_SOURCE.map((glob) => `:(exclude,icase)${glob}`)];

/** Keeps a pattern or a list of paths within what PCRE compiles and Windows passes to a program. */
const LONGEST_PATTERN = 24_000;
const MOST_COMMITS_OF_A_FILE = 200;
/** All searches of old commits together read at most this many files. */
const MOST_OLD_FILES = 30_000;
const MOST_OLD_COMMITS = 20;
const MOST_REMOVALS = 20;

const isCode = (file: string): boolean => /\.(?:[jt]sx?|py|go|rs|java|kt|cs|rb|php|swift|c|cpp)$/.test(file);

/** Shared beginnings are written once, so that a search costs about as much for 1,000 words as for one. */
function anyOf(words: readonly string[]): string {
  const groups = Map.groupBy(words.filter(Boolean), (word) => word[0]!);
  const choices = [...groups].map(([first, group]) => first + anyOf(group.map((word) => word.slice(1))));
  const isOptional = words.includes("");
  if (choices.length === 0 || (choices.length === 1 && !isOptional)) return choices.join("");
  return `(?:${choices.join("|")})${isOptional ? "?" : ""}`;
}

/** Runs `git grep` for whole words, which have only letters, digits, `_` and `-`. Null when it fails. */
async function grep(top: string, words: readonly string[], flags: string[], where: string[]): Promise<string | null> {
  const pattern = `\\b${anyOf(words)}\\b`;
  if (pattern.length > LONGEST_PATTERN) {
    const half = words.length >> 1;
    const first = await grep(top, words.slice(0, half), flags, where);
    const second = await grep(top, words.slice(half), flags, where);
    return first === null || second === null ? null : first + second;
  }
  const command = ["grep", "-Io", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", ...flags];
  let result = await readGit(top, [...command, "-P", "-e", pattern, ...where]);
  // Git may be built without PCRE.
  if (result.code === 128) result = await readGit(top, [...command, "-wF", "-f", "-", ...where], words.join("\n"));
  // A file that cannot be read could hold any word. In an old commit, what was found still counts.
  const isWhole = !/^error/m.test(result.stderr) || !flags.includes("--untracked");
  return result.ending === "exit" && result.code <= 1 && isWhole ? result.stdout : null;
}

/** Those of the words, in lower case, that a source file has in any case. Null when the search fails. */
export async function wordsInSource(repository: Repository, words: ReadonlySet<string>): Promise<Set<string> | null> {
  const found = new Set<string>();
  // A word that is in most files is in a sample too, and would only make the output of the search huge.
  const code = repository.files.filter(isCode);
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
interface Occurrence {
  file: string;
  commit: string;
}

/** Takes out of `names` those that a patch writes anew. An edit of a far part of the line does not count. */
function takeWritten(patch: string, names: Set<string>): string[] {
  const lines = patch.split("\n");
  const side = (sign: string): string => lines.flatMap((line) => line[0] === sign ? `${line.slice(1)}\n` : []).join("");
  const before = side("-");
  return side("+").split("\n").flatMap((line) =>
    [...line.matchAll(/\w+/g)].filter(({ 0: word, index }) =>
      names.has(word) && !before.includes(line.slice(Math.max(0, index - 40), index + word.length + 40)) &&
      names.delete(word)
    ).map(([word]) => word)
  );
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
  async occurrences(ruleFile: string, names: ReadonlySet<string>): Promise<Map<string, Occurrence>> {
    const { top, files } = this.repository;
    this.#wasAsked = true;
    const patch = ["-p", "-U0", "--no-color", "--no-ext-diff", "--no-textconv", "HEAD", "--", `:(literal)${ruleFile}`];
    const log = ["log", "--follow", "--no-show-signature", "--format=%x00%H", `--max-count=${MOST_COMMITS_OF_A_FILE}`];
    const [edits, commits] = await Promise.all([
      readGit(top, ["diff-index", ...patch]),
      readGit(top, [...log, ...patch]),
    ]);
    const left = new Set(names);
    takeWritten(edits.stdout, left);
    const occurrences = new Map<string, Occurrence>();
    for (const change of commits.stdout.split("\0")) {
      const [commit, words] = [change.split("\n", 1)[0]!, takeWritten(change, left)];
      if (words.length === 0) continue;
      const where = await this.#whereToLook(commit, files.length);
      const output = where?.length === 0 ? "" : where && await grep(top, words, ["-z"], [commit, ...where]);
      if (output === null) this.#isPartial = true;
      for (const [, file, word] of output?.matchAll(/^\w+:([^\0\n]*)\0(\w+)$/gm) ?? []) {
        // A file of code is the better evidence.
        const known = occurrences.get(word!)?.file;
        if (!known || (isCode(file!) && !isCode(known))) occurrences.set(word!, { file: file!, commit });
      }
    }
    return occurrences;
  }

  /** Only a file that has changed since can have lost a name. Null when the allowance is used up. */
  async #whereToLook(commit: string, size: number): Promise<string[] | null> {
    if (++this.#commits > MOST_OLD_COMMITS) return null;
    const diff = ["diff-index", "-z", "--name-only", "--diff-filter=DM", commit, ...SOURCE];
    const changed = (await readGit(this.repository.top, diff)).stdout.split("\0").slice(0, -1);
    if (changed.length === 0) return [];
    const paths = changed.map((file) => `:(literal)${file}`);
    if (paths.join(" ").length <= LONGEST_PATTERN) return ["--", ...paths];
    return (this.#oldFiles += size) > MOST_OLD_FILES ? null : SOURCE;
  }

  /** Whether the name was declared or called there, and was not only a word of a comment or a text. */
  async wasCode(name: string, { file, commit }: Occurrence): Promise<boolean> {
    const { stdout } = await readGit(this.repository.top, ["cat-file", "blob", `${commit}:${file}`]);
    return new RegExp(
      `^[^"'#/*\\n]{0,100}\\b(?:(?:class|interface|type|struct|enum|new) ${name}\\b|${name}(?:\\(|\\.\\w))`,
      "m",
    ).test(stdout);
  }

  /** The short hash of the commit that took the name out of that file, when it can be found cheaply. */
  async removal(name: string, { file, commit }: Occurrence): Promise<string | undefined> {
    if (++this.#removals > MOST_REMOVALS) return undefined;
    const found = await diffsOf(this.repository.top, file, ["-r", "--name-only", `-S${name}`], `${commit}..`);
    return /^[0-9a-f]{7}/.exec(found)?.[0];
  }
}
