import { basename } from "@std/path";
import { splitFrontMatter } from "../../base/markdown.ts";
import { splitLines } from "../../base/text.ts";
import { estimateTokens } from "../../host/tokens.ts";
import type { LoadedPiece } from "../../host/harness/piece.ts";
import { findBlocks } from "../../rules/blocks.ts";
import { readText } from "../../base/store/files.ts";

export interface FileAudit {
  path: string;
  lines: number;
  /** Lines that start with `## `. */
  sections: number;
  /** Markers, those of other roots too. */
  rules: number;
  bytes: number;
  /** An estimate of what it adds to each request once it is loaded. Of a skill, that is its description. */
  tokens: number;
  /** Whether a session at the top of its repository loads it from the start. */
  always: boolean;
}

/** `piece` is the file as such a session loads it, if it does. */
export function auditFile(path: string, piece: LoadedPiece | undefined): FileAudit {
  const text = readText(path) ?? "";
  const lines = splitLines(text);
  return {
    path,
    lines: lines.length,
    sections: lines.filter((line) => line.startsWith("## ")).length,
    rules: text.includes("trimwrit:") ? findBlocks(path, text).length : 0,
    bytes: Deno.statSync(path).size,
    tokens: piece?.tokens ?? (basename(path) === "SKILL.md" ? 0 : estimateTokens(splitFrontMatter(text).body)),
    always: piece?.always ?? false,
  };
}
