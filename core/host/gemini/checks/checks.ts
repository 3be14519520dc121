// Files that are written for Gemini, and that it never loads.
import { join } from "@std/path";
import { realPath } from "../../../base/store/paths.ts";
import type { HostFinding, InstructionFile } from "../../harness/faults.ts";
import { textOrNote } from "../../harness/piece.ts";
import { MAIN_FILE } from "../settings.ts";

/** The name works in the user's own .gemini folder, and not in a project's. */
export function loadingFaults(dir: string, files: readonly InstructionFile[]): HostFinding[] {
  const file = `.gemini/${MAIN_FILE}`;
  const path = join(dir, file);
  const arrives = files.some(({ piece, text }) => realPath(piece.path) === realPath(path) || text.includes(file));
  return arrives || !textOrNote(path, [])?.trim() ? [] : [{
    file,
    line: 1,
    kind: "file-never-loaded",
    message: `Gemini CLI does not load a project's ${file} when a session starts.`,
    remedy: `Move it up one folder, or put the line @${file} in ${MAIN_FILE}.`,
  }];
}

export { unreviewed as reviewSettings } from "../../harness/faults.ts";
