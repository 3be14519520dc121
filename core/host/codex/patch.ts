// The patches with which Codex changes files, as a tool's input or inside a shell line.
import { isAbsolute, join } from "@std/path";
import type { FileChange, Replacement } from "../tool_call.ts";

const HEADER = /^\*\*\* (Add|Update|Delete) File: (.*)$/;
const BEGIN = "*** Begin Patch";
const MOVE = "*** Move to: ";

function hunksOf(lines: readonly string[]): Replacement[] {
  const hunks: Required<Replacement>[] = [];
  for (const line of lines) {
    const opens = line.startsWith("@@");
    if (opens || hunks.length === 0) {
      const hunk = { anchor: opens ? line.slice(3) : "", atEnd: false, added: "" };
      hunks.push({ from: "", to: "", all: false, hunk });
    }
    const [last, text] = [hunks.at(-1)!, `${line.slice(1)}\n`];
    if (line.trim() === "*** End of File") last.hunk.atEnd = true;
    else if (!opens) {
      if (line[0] !== "+") last.from += text;
      if (line[0] !== "-") last.to += text;
      if (line[0] === "+") last.hunk.added += text;
    }
  }
  return hunks;
}

function fileChanges(verb: string, path: string, lines: string[], place: (path: string) => string): FileChange[] {
  if (verb === "Delete") return [{ path, kind: "delete" }];
  if (verb === "Add") {
    const text = lines.filter((line) => line[0] === "+").map((line) => `${line.slice(1)}\n`).join("");
    return [{ path, kind: "whole", text }];
  }
  const target = lines[0]?.trim().startsWith(MOVE) ? place(lines.shift()!.trim().slice(MOVE.length)) : path;
  const replacements = hunksOf(lines.slice(Math.max(lines.findIndex(Boolean), 0), lines.findLastIndex(Boolean) + 1));
  return target === path
    ? [{ path, kind: "edit", replacements }]
    : [{ path, kind: "delete" }, { path: target, kind: "edit", replacements, source: path }];
}

/** What a patch does to each file, with its paths taken from `dir`. It reads what it can of one that is malformed. */
export function patchChanges(patch: string, dir = ""): FileChange[] {
  const place = (path: string): string => dir && !isAbsolute(path) ? join(dir, path) : path;
  const files: { verb: string; path: string; lines: string[] }[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const open = files.at(-1);
    // In an update, a line that starts with a space is the file's own.
    const bare = open?.verb === "Update" && open.lines.length > 0 ? line.trimEnd() : line.trim();
    const header = HEADER.exec(bare);
    if (header) files.push({ verb: header[1]!, path: place(header[2]!.trim()), lines: [] });
    else if (bare.startsWith("*** End Patch")) files.push({ verb: "", path: "", lines: [] });
    else open?.lines.push(line);
  }
  return files.filter(({ verb }) => verb).flatMap(({ verb, path, lines }) => fileChanges(verb, path, lines, place));
}

const PROGRAM = /(?:^|[\s;&|(/"'])apply_?patch(?![\w./-])/;
const CD = /(?:^|[\n;&(])[ \t]*cd[ \t]+(?:"([^"\n]*)"|'([^'\n]*)'|([^\s;&|]+))/g;

/** The changes of each patch that a shell line gives to the patch program, after any `cd` before it. */
export function patchesInLine(line: string, dir: string): FileChange[] {
  if (!line.includes(BEGIN)) return [];
  const parts = line.split("\n*** End Patch").map((part) => {
    const at = part.indexOf(BEGIN);
    return at === -1 ? { code: part, patch: "" } : { code: part.slice(0, at), patch: part.slice(at) };
  });
  if (!parts.some(({ code }) => PROGRAM.test(code))) return [];
  return parts.flatMap(({ code, patch }) => {
    for (const [, ...words] of code.matchAll(CD)) {
      const to = words.find(Boolean) ?? ".";
      dir = isAbsolute(to) || to.startsWith("~") ? to : join(dir, to);
    }
    return patchChanges(patch, dir);
  });
}
