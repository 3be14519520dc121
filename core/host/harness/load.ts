// What the loaders of several hosts have in common.
import { dirname } from "@std/path";
import { checkoutAt } from "../../base/git/checkout.ts";
import { kindOf } from "../../base/store/folders.ts";
import { displayPath, isInside, realPath, userPath } from "../../base/store/paths.ts";
import { ancestorsOf, type Harness, type IdleImport, isProse, type LoadedPiece } from "./piece.ts";

export type Start = Pick<LoadedPiece, "path" | "kind" | "scope">;

/** A file that every request of a session holds. */
export function pieceOf(dir: string, start: Start, tokens: number): LoadedPiece {
  return { name: displayPath(dir, start.path), ...start, always: true, tokens };
}

/** From the top of the repository down to this real path. Outside git, only itself. */
export function foldersDownTo(dir: string): string[] {
  const top = checkoutAt(dir)?.top ?? dir;
  return [...ancestorsOf(dir).filter((folder) => isInside(top, folder)).reverse(), dir];
}

/** A link in a cloned repository must not get a key file from elsewhere read as instructions. */
export function isInstructionFile(dir: string, path: string): boolean {
  return kindOf(path) === "file" && (isInside(dir, realPath(path)) || /\.md$/i.test(realPath(path)));
}

/** The names of the project's own files of prose among these. */
export function ruleFileNames(dir: string, opened: readonly Start[]): string[] {
  const names = opened.flatMap(({ path, kind }) => {
    const place = kind === "import" ? realPath(path) : path;
    return isInside(dir, place) && isProse(place) ? displayPath(dir, place) : [];
  });
  return [...new Set(names)];
}

export function tokensAtStart(pieces: Harness["pieces"]): number {
  return pieces.reduce((sum, piece) => sum + (piece.always ? piece.tokens : 0), 0);
}

/** Claude Code follows this many imports in a row. */
export const MAX_HOPS = 4;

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
