// What the loaders of several hosts have in common.
import { checkoutAt } from "../../base/git/checkout.ts";
import { kindOf } from "../../base/store/folders.ts";
import { displayPath, isInside, realPath } from "../../base/store/paths.ts";
import { ancestorsOf, type Harness, isProse, type LoadedPiece } from "./piece.ts";

export type Start = Pick<LoadedPiece, "path" | "kind" | "scope">;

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
