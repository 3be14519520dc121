import { basename, dirname, globToRegExp, join, resolve } from "@std/path";
import { resolvedPath } from "../../core/base/git/checkout.ts";
import { ifReachable } from "../../core/base/errors.ts";
import type { ShellCommand } from "../../core/base/shell/analysis.ts";
import { readOptions } from "../../core/base/shell/options.ts";
import { matchesName } from "../../core/base/glob.ts";
import { isInside, lookAt, userPath } from "../../core/base/store/paths.ts";
import { isCredentialPath } from "./names.ts";

/** How many entries of a folder are looked through before it counts as one that may hold anything. */
const MAX_ENTRIES = 2000;
/** In a path of more parts than this, `..` is resolved by its text alone. */
const MAX_PARTS = 100;

function entries(dir: string): Deno.DirEntry[] {
  return ifReachable(() => [...Deno.readDirSync(dir)]) ?? [];
}

/** The project's own path is text, even where it has brackets or braces. Letter case does not count. */
function fits(path: string, glob: string, project: string): boolean {
  const start = isInside(project, glob) ? project : "";
  return path.toLowerCase().startsWith(start.toLowerCase()) &&
    globToRegExp(glob.slice(start.length), { caseInsensitive: true }).test(path.slice(start.length));
}

/** Tells which places on the disk are credentials'. */
export class CredentialPlaces {
  readonly #projects: string[];
  readonly #links = new Map<string, string>();

  constructor(project: string, private readonly config: { allow_paths: string[]; extra_paths: string[] }) {
    this.#projects = [project, resolvedPath(project)];
  }

  /** Takes note of the links that the commands would make, which are not on the disk yet. */
  expectLinks(commands: readonly ShellCommand[]): void {
    for (const { args, dirs } of commands.filter(({ program }) => program === "ln")) {
      const { has, operands: [target, name] } = readOptions(args);
      for (const dir of dirs) {
        if (!dir || !target?.known || !name?.known) continue;
        const link = resolve(dir, name.text);
        if (lookAt(link)?.isDirectory) continue;
        this.#links.set(link, resolve(has("-s", "--symbolic") ? dirname(link) : dir, target.text));
      }
    }
  }

  /** Judges the text of a path alone. */
  names(path: string): boolean {
    return (isCredentialPath(path, this.#projects) || this.#listed(this.config.extra_paths, path)) &&
      !this.#listed(this.config.allow_paths, path);
  }

  /** The credential path that a write would reach, by its own name or through links. */
  reached(dir: string, written: string): string | undefined {
    const path = resolve(dir, written);
    const paths = [path, resolvedPath(path)];
    // The system follows a link before it applies the `..` after it, where `resolve` drops both.
    if (written.includes("../") && written.split("/").length <= MAX_PARTS) {
      const start = written.startsWith("/") ? "/" : resolvedPath(dir);
      const step = (at: string, part: string): string => part === ".." ? dirname(resolvedPath(at)) : join(at, part);
      paths.push(resolvedPath(written.split("/").reduce(step, start)));
    }
    for (let at = path; this.#links.size > 0 && at !== dirname(at); at = dirname(at)) {
      if (this.#links.has(at)) paths.push(resolvedPath(this.#links.get(at) + path.slice(at.length)));
    }
    return paths.find((one) => this.names(one));
  }

  /** A credential that the last part of a glob matches today. */
  matched(glob: string): string | undefined {
    const [dir, pattern] = [dirname(glob), basename(glob)];
    return entries(dir).find(({ name, isSymlink }) =>
      matchesName(pattern, name) && this.names(isSymlink ? resolvedPath(join(dir, name)) : join(dir, name))
    )?.name;
  }

  /** Whether the folder is small enough to look through, and has no credential at any depth. */
  holdsNone(root: string): boolean {
    const queue = [resolvedPath(root)];
    let seen = 0;
    for (const dir of queue) {
      for (const { name, isDirectory } of entries(dir)) {
        if (++seen > MAX_ENTRIES || this.names(join(dir, name))) return false;
        if (isDirectory && name !== ".git") queue.push(join(dir, name));
      }
    }
    return !this.names(queue[0]!);
  }

  #listed(globs: string[], path: string): boolean {
    return globs.some((glob) => this.#projects.some((project) => fits(path, userPath(project, glob), project)));
  }
}
