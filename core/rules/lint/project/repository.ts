import { join, relative, SEPARATOR } from "@std/path";
import { checkoutAt, resolvedPath } from "../../../base/git/checkout.ts";
import { readGit } from "../../../base/git/run.ts";
import { matchesGlob } from "../../../base/glob.ts";
import { memoized } from "../../../base/memo.ts";
import { wordSet } from "../../../base/prose/words.ts";
import { entriesOf, kindOf } from "../../../base/store/folders.ts";
import { textOrNote } from "../../../host/harness/piece.ts";
import { History } from "./history.ts";
import { nameOf, parentOf, pathFrom } from "./relative.ts";

/** What a build or an install makes. A fresh clone lacks what is in them. */
const MADE = wordSet(`.git node_modules vendor dist build out target coverage tmp temp logs generated gen .cache .next
  .venv venv __pycache__`);

/** Past these sizes a project is not listed, and nothing is said to be missing from it. */
const MOST_FOLDERS_WALKED = 50_000;
const MOST_FILES = 1_000_000;

/** Null for a project that is too large. Links are not followed. */
function walk(top: string): string[] | null {
  const [files, queue]: [string[], string[]] = [[], [""]];
  for (const folder of queue) {
    if (queue.length > MOST_FOLDERS_WALKED || files.length > MOST_FILES) return null;
    const entries = entriesOf(join(top, folder));
    // As git lists a submodule, so that nothing is said about what it would hold.
    if (folder !== "" && !entries?.length) files.push(folder.slice(0, -1));
    for (const { name, isDirectory } of entries ?? []) {
      if (!isDirectory) files.push(folder + name);
      else if (!MADE.has(name) && name !== "worktrees") queue.push(`${folder}${name}/`);
    }
  }
  return files;
}

/** The files that a rule file is checked against. Paths are relative to `top`, with forward slashes. */
export class Repository {
  #byName?: Map<string, string[]>;
  readonly #isOnDisk = memoized((path: string) => kindOf(join(this.top, path)) !== "missing");
  #folders?: Set<string>;
  #history?: Promise<History>;

  private constructor(
    readonly top: string,
    /** A submodule is one entry. */
    readonly files: readonly string[],
    /** False when the files come from a walk, and git can be asked nothing. */
    readonly inGit: boolean,
    /** A sparse checkout: some of `files` are not on disk, so a search of their text proves nothing. */
    readonly isSparse: boolean,
  ) {}

  /** What git tracks, and what it neither tracks nor ignores; without git, what is in `dir`. Null when it is too large. */
  static async open(dir: string): Promise<Repository | null> {
    const top = checkoutAt(dir)?.top;
    const listing = top === undefined
      ? null
      : await readGit(top, ["ls-files", "-ztco", "--exclude-standard"]).catch(() => null);
    if (top !== undefined && listing?.code === 0) {
      const rows = listing.stdout.split("\0").slice(0, -1);
      if (rows.length > MOST_FILES) return null;
      const files = rows.map((row) => row.slice(2, row.endsWith("/") ? -1 : undefined));
      const found = new Repository(top, files, true, rows.some((row) => row[0] === "S"));
      // A repository of dotfiles, in a folder above, may ignore the whole project.
      const here = found.pathOf(dir);
      if (here === "" || files.some((file) => file.startsWith(`${here}/`))) return found;
    }
    const files = walk(dir);
    return files && new Repository(resolvedPath(dir), files, false, false);
  }

  /** The form that this class takes of an absolute path. Null when it is outside. */
  pathOf(absolute: string): string | null {
    return pathFrom("", relative(this.top, resolvedPath(absolute)).replaceAll(SEPARATOR, "/"));
  }

  /** With LF line ends. Null when the file is missing or cannot be read. */
  text(path: string): string | null {
    return textOrNote(join(this.top, path), []);
  }

  /** Every folder that holds a file, at any depth. */
  get folders(): ReadonlySet<string> {
    if (this.#folders) return this.#folders;
    const folders = new Set([""]);
    for (const file of this.files) for (let at = parentOf(file); !folders.has(at); at = parentOf(at)) folders.add(at);
    return this.#folders = folders;
  }

  /** The files and folders of this name, in any letter case. */
  namedInAnyCase(name: string): readonly string[] {
    this.#byName ??= Map.groupBy(new Set([...this.files, ...this.folders]), (path) => nameOf(path).toLowerCase());
    return this.#byName.get(name.toLowerCase()) ?? [];
  }

  /** The files and folders whose path ends in this name, or in these parts. */
  named(end: string): string[] {
    return this.namedInAnyCase(nameOf(end)).filter((path) => path === end || path.endsWith(`/${end}`));
  }

  /** The listed paths that differ from this one in letter case alone. */
  inOtherCase(path: string): string[] {
    const lower = path.toLowerCase();
    return this.namedInAnyCase(nameOf(path)).filter((other) => other !== path && other.toLowerCase() === lower);
  }

  /** Whether it is one of `files` or `folders`. */
  lists(path: string): boolean {
    return this.namedInAnyCase(nameOf(path)).includes(path);
  }

  /** Whether a file or folder is there, ignored ones too. Letter case counts, on every system. */
  has(path: string): boolean {
    const listed = this.lists(path);
    const listDecides = listed ? this.isSparse : this.inOtherCase(path).length > 0;
    return listDecides ? listed : this.#isOnDisk(path);
  }

  /** Those of the paths whose absence proves nothing: ignored, built, or in a submodule or behind a link. */
  async untracked(paths: readonly string[]): Promise<Set<string>> {
    const found = new Set(paths.filter((path) => {
      for (let at = path; at !== ""; at = parentOf(at)) {
        if (!this.folders.has(at) && (MADE.has(nameOf(at)) || (at !== path && this.lists(at)))) return true;
      }
      return false;
    }));
    const rest = [...new Set(paths)].filter((path) => path !== "" && !found.has(path));
    return rest.length === 0 ? found : new Set([...found, ...await this.#ignored(rest)]);
  }

  /** It errs on the side of yes. */
  async #ignored(paths: string[]): Promise<string[]> {
    if (!this.inGit) {
      const globs = this.named(".gitignore").flatMap((path) => (this.text(path) ?? "").split("\n"))
        .map((line) => line.trim()).filter((line) => /^[^#!]/.test(line) && /\w/.test(line))
        .map((line) => `**/${line.replace(/^\/|\/$/g, "")}/*`);
      return paths.filter((path) => globs.some((glob) => matchesGlob(glob, `${path}/`)));
    }
    // A missing path may have been a file or a folder, and some patterns fit only a folder.
    const asked = paths.map((path) => `./${path}\0./${path}/\0`).join("");
    const { code, stdout } = await readGit(this.top, ["check-ignore", "--no-index", "-z", "--stdin"], asked);
    const ignored = new Set(stdout.split("\0"));
    return code > 1 ? paths : paths.filter((path) => ignored.has(`./${path}`) || ignored.has(`./${path}/`));
  }

  /** Read on the first call, so ask only once something is missing. Empty without git. */
  history(): Promise<History> {
    return this.#history ??= History.read(this.top, this.inGit);
  }
}
