import { dirname } from "@std/path";
import { realPath, userPath } from "../../base/store/paths.ts";
import { kindOf } from "../../base/store/folders.ts";
import type { IdleImport } from "./piece.ts";

/** The client follows this many imports in a row. */
export const MAX_HOPS = 4;

const CLOSING_PUNCTUATION = ".,;:!?)]'\"";
const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|docx?|xlsx?|pptx?|mp[34]|mov|woff2?)$/i;

/** Where an import leads, and why it cannot be loaded when the path alone tells. */
export function resolveImport(
  importer: string,
  whole: string,
): { written: string; target: string; why: IdleImport["why"] | null } {
  let end = whole.length;
  while (end > 1 && CLOSING_PUNCTUATION.includes(whole[end - 1]!)) end--;
  const targetOf = (written: string): string => userPath(dirname(realPath(importer)), written.replaceAll("\\ ", " "));
  const written = kindOf(targetOf(whole)) === "file" ? whole : whole.slice(0, end);
  const target = targetOf(written);
  const kind = kindOf(target);
  const why = kind === "folder" ? kind : kind !== "file" ? "missing" : NOT_TEXT.test(target) ? "not-text" : null;
  return { written, target, why };
}
