import { relative, resolve } from "@std/path";
import { attempt, Refusal } from "../../../base/errors.ts";
import { withSlashes } from "../../../base/platform.ts";
import { readExact } from "../../../base/store/files.ts";
import { displayPath, isInside, realPath, statOf } from "../../../base/store/paths.ts";
import type { Arrival, SeedFile, Target } from "../../client.ts";
import { claudeConfigDir } from "../environment.ts";

const MAX_FILES = 2000;

/** One arm's scratch folder while it is being laid out. */
export class Layout {
  readonly files = new Map<string, SeedFile>();
  /** For the files of which only a part can reach the model, that part. */
  readonly visible = new Map<string, string>();
  readonly programs = new Map<string, SeedFile>();
  readonly arrivals: Arrival[] = [];
  readonly #texts: Map<string, string | null>;

  constructor(readonly rootDir: string, targets: readonly Target[]) {
    this.#texts = new Map(targets.map(({ path, text }) => [realPath(path), text]));
  }

  isTarget(path: string): boolean {
    // The path may be any word of a user's text, which need not be a valid name.
    return attempt(() => this.#texts.has(realPath(path))) ?? false;
  }

  /** A file's text in this arm: a target's as given, any other's from disk. Null when there is no such text file. */
  textOf(path: string): string | null {
    if (this.isTarget(path)) return this.#texts.get(realPath(path)) ?? null;
    // The client also passes over what it cannot read as text, such as a picture.
    return attempt(() => statOf(path)?.isFile ? readExact(path) : null) ?? null;
  }

  /** The path as the user knows it. */
  nameOf(path: string): string {
    return displayPath(this.rootDir, path);
  }

  /** Where a file goes in the scratch folder. Those from outside the project get folders of their own. */
  placeOf(path: string): string {
    const config = claudeConfigDir();
    const global = isInside(config, this.rootDir) && resolve(config) !== resolve(this.rootDir)
      ? null
      : routeFrom(config, path);
    if (global !== null) return `.claude/global/${global}`;
    return routeFrom(this.rootDir, path) ??
      `.claude/outside/${this.nameOf(path).replace(/^~/, "home").replace(/^\//, "")}`;
  }

  seed(file: SeedFile): void {
    this.files.set(file.path, file);
    if (this.files.size > MAX_FILES) {
      throw new Refusal(`the targets bring in more than ${MAX_FILES} files. Name fewer targets.`);
    }
  }

  /** Records content that can run a program, under the name of the file that it comes from. */
  program(source: string, text: string): void {
    this.programs.set(source, { path: this.nameOf(source), text });
  }
}

/** The route from a folder to a file in it, whether or not the folder is reached through a link. */
function routeFrom(folder: string, path: string): string | null {
  const base = [folder, realPath(folder)].find((candidate) => isInside(candidate, path));
  return base === undefined ? null : withSlashes(relative(base, path));
}
