// A tool call, in the same terms for every host. A text that the call does not have is "".
import type { Dialect } from "../shell/analysis.ts";

export interface Replacement {
  from: string;
  to: string;
  /** Whether `from` may stand in the file more than once. */
  all: boolean;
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
  /** Keeps a plan or a list of tasks, or puts a question to the user. */
  | { kind: "plan" }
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
  /** The model's own words on what the call is for. */
  description: string;
  /** The files that the host itself changes: an edit tool's, or those of a patch that comes as a shell line. */
  changes: FileChange[];
  /** Set when a line, a path or a text to write has the wrong type, and so was taken for "". */
  fault?: string;
};

/** The texts that the change puts into its file. */
export function addedBy(change: FileChange): string[] {
  return change.kind === "edit" ? change.replacements.map(({ to }) => to) : "text" in change ? [change.text] : [];
}
