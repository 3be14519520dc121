import { isSystemError, messageOf, Refusal } from "../../base/errors.ts";
import { readText } from "../../base/store/files.ts";
import { kindOf } from "../../base/store/folders.ts";

/** One file that the client loads, whole or in part. */
export interface LoadedPiece {
  /** In `displayPath` form. */
  name: string;
  path: string;
  /** Of a skill, a command or an agent, only the description is loaded. */
  kind: "instructions" | "rule" | "import" | "memory" | "skill" | "command" | "agent";
  scope: "user" | "parent" | "project";
  /** False when it waits until a file is read that its `paths:` match or that lies in its subfolder, or is hidden. */
  always: boolean;
  /** Set on an AGENTS.md, and on its imports, that a CLAUDE.md hides from Claude Code. Other agents still read it. */
  hidden?: true;
  /** An estimate, from the size of the text. */
  tokens: number;
}

/** An instruction file of the project that a session at its top does not start with. */
export interface OtherPiece extends LoadedPiece {
  /** The folder that it speaks of, where its paths and commands start. Absolute. */
  folder: string;
}

export interface Unreadable {
  path: string;
  reason: string;
}

/** A file's text, or null. A file that is there and cannot be read is added to `unreadable`. */
export function textOrNote(path: string, unreadable: Unreadable[]): string | null {
  try {
    return kindOf(path) === "file" ? readText(path) : null;
  } catch (error) {
    if (!(error instanceof Refusal) && !isSystemError(error)) throw error;
    unreadable.push({ path, reason: messageOf(error) });
    return null;
  }
}
