// What the loaders of several hosts have in common.
import { dirname } from "@std/path";
import { messageOf } from "../../../base/errors.ts";
import { kindOf } from "../../../base/store/folders.ts";
import { displayPath, isInside, realPath, userPath } from "../../../base/store/paths.ts";
import {
  type Harness,
  type HarnessOptions,
  type IdleImport,
  isProse,
  type LoadedPiece,
  textOrNote,
  type Unreadable,
} from "../../harness/piece.ts";
import { instructedSubfolders } from "../../harness/subfolders.ts";

export type Start = Pick<LoadedPiece, "path" | "kind" | "scope">;

/** What one look at a folder's harness has met so far. */
export class Loader {
  /** A real path. */
  readonly dir: string;
  readonly unreadable: Unreadable[] = [];
  readonly idleImports: IdleImport[] = [];
  /** Every rule file, also one that is empty or cannot be read. */
  readonly opened: Start[] = [];
  readonly #seen = new Set<string>();

  constructor(projectDir: string, readonly options: HarnessOptions = {}) {
    this.dir = realPath(projectDir);
  }

  lacks(path: string): boolean {
    return this.options.lacks?.(path) ?? false;
  }

  text(path: string): string | null {
    return textOrNote(path, this.unreadable);
  }

  /** The text of a rule file. Null too when it has been opened before, under any name. */
  openOnce(start: Start): string | null {
    const real = realPath(start.path);
    if (this.#seen.has(real)) return null;
    this.#seen.add(real);
    this.opened.push(start);
    return this.text(start.path);
  }

  /** A settings file that is absent or broken reads as an empty one. */
  settings<T>(path: string, parse: (text: string) => T): T {
    try {
      return parse(this.lacks(path) ? "" : this.text(path) ?? "");
    } catch (error) {
      this.unreadable.push({ path, reason: messageOf(error) });
      return parse("");
    }
  }

  /** A file that every request of a session holds. */
  piece(start: Start, tokens: number): LoadedPiece {
    return { name: displayPath(this.dir, start.path), ...start, always: true, tokens };
  }

  /** Those that may hold one of these files. The client's own folder holds plugins and transcripts, and no project. */
  subfolders(userDir: string, names?: readonly string[]): string[] {
    const wanted = (this.options.subfolders ?? true) && this.dir !== realPath(userDir);
    return wanted ? instructedSubfolders(this.dir, names) : [];
  }

  /** `pieces` are those of the start. `loadLater` is then asked for those of each of the folders. */
  harness(pieces: LoadedPiece[], folders: string[], loadLater: (folder: string) => LoadedPiece[]): Harness {
    const { dir, idleImports, unreadable } = this;
    const atStart = this.#takeNames();
    const others = folders.flatMap((folder) =>
      loadLater(folder).map(({ hidden, ...piece }) => ({ ...piece, always: false, folder, ...hidden && { hidden } }))
    );
    const tokens = pieces.reduce((sum, piece) => sum + (piece.always ? piece.tokens : 0), 0);
    return { dir, pieces, others, ruleFiles: { atStart, others: this.#takeNames() }, tokens, idleImports, unreadable };
  }

  /** Of the project's own files of prose among those opened. */
  #takeNames(): string[] {
    const places = this.opened.splice(0).map(({ path, kind }) => kind === "import" ? realPath(path) : path);
    const own = places.filter((place) => isInside(this.dir, place) && isProse(place));
    return [...new Set(own.map((place) => displayPath(this.dir, place)))];
  }
}

/** A link in a cloned repository must not get a key file from elsewhere read as instructions. */
export function isInstructionFile(dir: string, path: string): boolean {
  return kindOf(path) === "file" && (isInside(dir, realPath(path)) || /\.md$/i.test(realPath(path)));
}

const CLOSING_PUNCTUATION = ".,;:!?)]'\"";
const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|docx?|xlsx?|pptx?|mp[34]|mov|woff2?)$/i;

/** An `@path` may end a sentence. */
export function withoutPunctuation(written: string): string {
  let end = written.length;
  while (end > 1 && CLOSING_PUNCTUATION.includes(written[end - 1]!)) end--;
  return written.slice(0, end);
}

/** Where an import leads, and why it cannot be loaded when the path alone tells. */
export function resolveImport(
  importer: string,
  whole: string,
): { written: string; target: string; why: IdleImport["why"] | null } {
  const targetOf = (written: string): string => userPath(dirname(realPath(importer)), written.replaceAll("\\ ", " "));
  const written = kindOf(targetOf(whole)) === "file" ? whole : withoutPunctuation(whole);
  const target = targetOf(written);
  const kind = kindOf(target);
  const why = kind === "folder" ? kind : kind !== "file" ? "missing" : NOT_TEXT.test(target) ? "not-text" : null;
  return { written, target, why };
}
