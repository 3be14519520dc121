// Gemini CLI's tools, and the neutral call that each makes.
import { isAbsolute, resolve } from "@std/path";
import { PLATFORM } from "../../base/platform.ts";
import type { Tools } from "../host.ts";
import { type Input, kindIn, readCall, stepsLeft, type TextReader, type ToolsByKind } from "../shared/tools.ts";
import type { FileChange, ToolCall, ToolDetails } from "../tool_call.ts";

export const TOOLS_OF: ToolsByKind = {
  shell: ["run_shell_command"],
  edit: ["write_file", "replace"],
  read: ["read_file"],
  search: ["grep_search", "search_file_content", "read_many_files"],
  list: ["glob", "list_directory"],
  subagent: ["invoke_agent"],
  skill: ["activate_skill"],
  web: ["web_fetch", "google_web_search"],
  plan: ["write_todos", "exit_plan_mode", "ask_user"],
  output: ["read_background_output"],
};

/** A guard is written once for all hosts, with the names that Claude Code has. */
const ALIASES = new Map(Object.entries({
  run_shell_command: "bash",
  write_file: "write",
  replace: "edit",
  read_file: "read",
  grep_search: "grep",
  invoke_agent: "agent",
  activate_skill: "skill",
  web_fetch: "webfetch",
  google_web_search: "websearch",
  write_todos: "todowrite",
}));

function detailsOf(name: string, input: Input, text: TextReader, cwd: string): ToolDetails {
  // Nothing marks where the name of the server ends, so one with an underscore leaves a part of it in `tool`.
  if (name.startsWith("mcp_")) return { kind: "mcp", tool: name.replace(/^mcp_[^_]*_/, ""), arguments: input };
  const kind = kindIn(TOOLS_OF, name);
  switch (kind) {
    case "shell": {
      const given = text("dir_path");
      const dir = given && (cwd || isAbsolute(given)) ? resolve(cwd, given) : "";
      return { kind, line: text("command"), dialect: PLATFORM.dialect, dir, background: input.is_background === true };
    }
    case "read":
      return { kind, path: text("file_path"), whole: input.end_line === undefined && input.limit === undefined };
    case "search":
    case "list":
      return { kind, path: text("dir_path") };
    case "subagent":
      return { kind, agent: text("agent_name"), model: "", effort: "", inherits: true };
    case "skill":
      return { kind, skill: text("name") };
    case "web":
      return { kind, url: text("url") || (/https?:\/\/\S+/.exec(text("prompt"))?.[0] ?? ""), query: text("query") };
    case "plan":
      return name === "write_todos" ? { kind, stepsLeft: stepsLeft(input.todos, "description") } : { kind };
    case "edit":
    case "output":
      return { kind };
    default:
      return { kind: "other" };
  }
}

function changeOf(name: string, input: Input, text: TextReader): FileChange {
  const path = text("file_path");
  if (name === "write_file") return { path, kind: "whole", text: text("content") };
  const all = input.allow_multiple === true || Number(input.expected_replacements) > 1;
  return { path, kind: "edit", replacements: [{ from: text("old_string"), to: text("new_string"), all }] };
}

/** Without the session's `cwd`, a command's own folder is known only when it is given in full. */
export function toolCall(name: string, input: Input, cwd = ""): ToolCall {
  return readCall(name, input, (text) => {
    const details = detailsOf(name, input, text, cwd);
    const changes = details.kind === "edit" ? [changeOf(name, input, text)] : [];
    return { ...details, changes, aliases: ALIASES.has(name) ? [ALIASES.get(name)!] : [] };
  });
}

/** A failed command is told only by a line among those that the client adds after its output. */
export function commandFailed(result: string): boolean {
  return /^(?:Exit Code: -?[1-9]\d*|Signal: (?!\(none\)|0$).+)$/m.test(result.slice(-300));
}

export const GEMINI_TOOLS: Tools = {
  call: (name, input) => toolCall(name, input),
  sample(tool, field, text): ToolCall {
    if (tool === null) return toolCall("write_file", { file_path: text });
    const wanted = tool === "*" ? "bash" : tool.toLowerCase();
    const name = [...ALIASES].find(([, alias]) => alias === wanted)?.[0] ?? tool;
    const usual = { run_shell_command: "command", write_file: "content", replace: "new_string" }[name];
    return toolCall(name, { [field || usual || "text"]: text });
  },
  currentName: (tool) => tool === "search_file_content" ? "grep_search" : tool,
  defaultAgent: "generalist",
  everyday: ["run_shell_command", "read_file", "write_file", "replace", "grep_search", "glob", "list_directory"],
  housekeeping: ["write_todos", "update_topic"],
  confined: ["read_file", "write_file", "replace", "grep_search", "glob", "list_directory", "activate_skill"],
};
