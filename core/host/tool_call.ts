// A tool call, in the same terms for every host. A text that the call does not have is "".
import type { Dialect, ShellAnalysis, ShellWrite } from "../base/shell/analysis.ts";
import { analyseLazily } from "../base/shell/plain.ts";
import { userPath } from "../base/store/paths.ts";
import { plainText } from "../base/text.ts";

export interface Replacement {
  from: string;
  to: string;
  /** Whether `from` may stand in the file more than once. */
  all: boolean;
  /**
   * Set for a hunk of a patch. Its texts are whole lines, each with its line end, and it takes the first place that fits
   * below the hunk before it and below the line `anchor`. `added` is `to` without the lines that only show the place.
   */
  hunk?: { anchor: string; atEnd: boolean; added: string };
}

/** What a tool does to one file, whose `path` is as given. A move is a `delete`, and an `edit` that has a `source`. */
export type FileChange =
  & { path: string }
  & (
    | { kind: "whole"; text: string }
    | { kind: "edit"; replacements: Replacement[]; source?: string }
    /** The text goes in at a place that cannot be told, such as a notebook's cell. */
    | { kind: "part"; text: string }
    | { kind: "delete" }
  );

/** What a call does, by its kind. */
export type ToolDetails =
  /** `dir` is absolute, and "" unless the line has a folder of its own. */
  | { kind: "shell"; line: string; dialect: Dialect; dir: string; background: boolean }
  | { kind: "edit" }
  /** `whole` is false when it reads a range. */
  | { kind: "read"; path: string; whole: boolean }
  /** `search` looks in the text of files, and `list` at their names or symbols. */
  | { kind: "search" | "list"; path: string }
  /** `inherits` is set when the model cannot be chosen. */
  | { kind: "subagent"; agent: string; model: string; effort: string; inherits: boolean }
  | { kind: "skill"; skill: string }
  | { kind: "web"; url: string; query: string }
  /** `tool` is the name that its server gives it, and `arguments` are in the server's terms. */
  | { kind: "mcp"; tool: string; arguments: Record<string, unknown> }
  /** Keeps a plan or a list of tasks, or puts a question to the user. `stepsLeft` is of a whole new list. */
  | { kind: "plan"; plan?: string; stepsLeft?: string[] }
  /** Reads what a run in the background has printed. */
  | { kind: "output" }
  /** Writes to another agent. */
  | { kind: "message" }
  | { kind: "other" };

export type ToolKind = ToolDetails["kind"];

export type ToolCall = ToolDetails & {
  /** The host's own name and input: for messages, logs and users' own patterns, and never to decide by. */
  name: string;
  input: Record<string, unknown>;
  /** Other names, in lower case, by which a user's guard means this call. */
  aliases: string[];
  /** The model's own words on what the call is for. */
  description: string;
  /** The files that the host itself changes: an edit tool's, or those of a patch that comes as a shell line. */
  changes: FileChange[];
  /** Set when a line, a path or a text to write has the wrong type, and so was taken for "". */
  fault?: string;
};

/** The texts that the change puts into its file. */
export function addedBy(change: FileChange): string[] {
  if (change.kind === "edit") return change.replacements.map(({ to, hunk }) => hunk?.added ?? to);
  return "text" in change ? [change.text] : [];
}

/** The line that the call gives a shell, or "". */
export function lineOf(call: ToolCall): string {
  return call.kind === "shell" ? call.line : "";
}

/** The command in the input of any tool, one of an MCP server too. */
export function commandIn(call: ToolCall): string | undefined {
  if (call.kind === "shell") return call.line;
  return call.kind !== "edit" && typeof call.input.command === "string" ? call.input.command : undefined;
}

function replaced(text: string | null, { from, to, all }: Replacement): string | null {
  if (plainText(from) === "") return text === "" ? plainText(to) : null;
  const parts = text?.split(plainText(from)) ?? [];
  // The tool itself refuses an old text that is missing or ambiguous.
  return parts.length === 2 || (parts.length > 2 && all) ? parts.join(plainText(to)) : null;
}

/** Lines that differ only in the space around them fit too, when no others do. */
function patched(before: string, hunks: readonly Replacement[]): string | null {
  const linesOf = (text: string): string[] => text === "" ? [] : text.replace(/\n$/, "").split("\n");
  const lines = linesOf(before);
  const place = (wanted: string[], start: number): number => {
    for (const form of [(line: string): string => line, (line: string): string => line.trim()]) {
      for (let at = Math.max(start, 0); at + wanted.length <= lines.length; at++) {
        if (wanted.every((line, n) => form(line) === form(lines[at + n]!))) return at;
      }
    }
    return -1;
  };
  const [parts, appended]: [string[][], string[][]] = [[], []];
  let done = 0;
  for (const { from, to, hunk } of hunks) {
    const old = linesOf(from);
    const start = hunk?.anchor ? place([hunk.anchor], done) : done - 1;
    if (hunk?.anchor && start === -1) return null;
    if (old.length === 0) {
      appended.push(linesOf(to));
      continue;
    }
    const at = place(old, hunk?.atEnd ? Math.max(done, lines.length - old.length) : start + 1);
    if (at === -1) return null;
    parts.push(lines.slice(done, at), linesOf(to));
    done = at + old.length;
  }
  return [...parts, lines.slice(done), ...appended].flat().map((line) => `${line}\n`).join("");
}

/** The whole text that the change leaves in a file that held `before`. Null stands for a text that is not known. */
export function textAfter(before: string | null, change: FileChange): string | null {
  if (change.kind === "edit") {
    const { replacements } = change;
    if (!replacements[0]?.hunk) return replacements.reduce(replaced, before);
    return before === null ? null : patched(before, replacements);
  }
  return change.kind === "whole" ? plainText(change.text) : change.kind === "delete" ? "" : null;
}

export interface CallAnalysis extends ShellAnalysis {
  /** One with a `change` is made by the host itself, and any other by a command. */
  writes: (ShellWrite & { change?: FileChange })[];
}

/** What any call would run and write, when it is made in `cwd`. */
export async function analyseCall(call: ToolCall, cwd: string): Promise<CallAnalysis> {
  const run = call.kind === "shell"
    ? await analyseLazily(call.line, call.dir || cwd, call.dialect)
    : { commands: [], writes: [], heredocs: [], unreadable: null };
  const writes = call.changes.map((change): CallAnalysis["writes"][0] => ({
    kind: change.kind === "delete" ? "delete" : "write",
    path: userPath(cwd, change.path),
    written: change.path,
    content: addedBy(change),
    source: call.name,
    change,
  }));
  return { ...run, writes: [...run.writes, ...writes.filter(({ written }) => written)] };
}
