// Claude Code's tools, and the neutral call that each makes.
import type { Dialect } from "../../base/shell/analysis.ts";
import type { Tools } from "../host.ts";
import { type Input, kindIn, readCall, stepsLeft, type TextReader } from "../shared/tools.ts";
import type { FileChange, Replacement, ToolCall, ToolDetails, ToolKind } from "../tool_call.ts";

/** In the order of the matchers that `install` writes. */
export const TOOLS_OF: Record<Exclude<ToolKind, "mcp" | "other">, readonly string[]> = {
  shell: ["Bash", "Monitor", "PowerShell"],
  edit: ["Write", "Edit", "MultiEdit", "NotebookEdit"],
  read: ["Read"],
  search: ["Grep"],
  list: ["Glob", "LS", "LSP"],
  subagent: ["Agent", "Task"],
  skill: ["Skill"],
  web: ["WebFetch", "WebSearch"],
  plan: ["ExitPlanMode", "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskStop", "AskUserQuestion"],
  output: ["BashOutput", "TaskOutput"],
  message: ["SendMessage"],
};

export const MCP_PREFIX = "mcp__";

export const { edit: EDIT_TOOLS, shell: SHELL_TOOLS } = TOOLS_OF;

export function runsCommand(tool: string): boolean {
  return SHELL_TOOLS.includes(tool);
}

/** Undefined for a tool that runs no command. */
export function dialectOf(tool: string): Dialect | undefined {
  return tool === "PowerShell" ? "powershell" : runsCommand(tool) ? "bash" : undefined;
}

/** `Task` is the earlier name of `Agent`. */
function currentName(tool: string): string {
  return tool.toLowerCase() === "task" ? "Agent" : tool;
}

/** The key of its input that holds what a tool runs or writes. The name may be in any letter case. */
function usualField(tool: string): string | undefined {
  if (/^(?:bash|monitor|powershell)$/i.test(tool)) return "command";
  if (/^(?:multi)?edit$/i.test(tool)) return "new_string";
  return /^write$/i.test(tool) ? "content" : /^notebookedit$/i.test(tool) ? "new_source" : undefined;
}

function changeOf(name: string, input: Input, text: TextReader): FileChange {
  const path = text("file_path") || text("notebook_path");
  if (name === "Write") return { path, kind: "whole", text: text("content") };
  if (name === "NotebookEdit") return { path, kind: "part", text: text("new_source") };
  const edits: Input[] = Array.isArray(input.edits) ? input.edits.filter((edit) => edit instanceof Object) : [input];
  const replacements = edits.map((edit): Replacement => (
    { from: text("old_string", edit), to: text("new_string", edit), all: edit.replace_all === true }
  ));
  return { path, kind: "edit", replacements };
}

function detailsOf(name: string, input: Input, text: TextReader): ToolDetails {
  const word = (key: string): string => typeof input[key] === "string" ? input[key] : "";
  const kind = kindIn(TOOLS_OF, name) ??
    (name.startsWith(MCP_PREFIX) ? "mcp" : name.startsWith("Web") ? "web" : "other");
  switch (kind) {
    case "shell": {
      const background = input.run_in_background === true || name === "Monitor";
      return { kind, line: text("command"), dialect: dialectOf(name)!, dir: "", background };
    }
    case "read":
      return { kind, path: text("file_path"), whole: input.limit === undefined };
    case "search":
    case "list":
      return { kind, path: text("path") };
    case "subagent": {
      const agent = word("subagent_type");
      return { kind, agent, model: word("model"), effort: word("effort"), inherits: agent === "fork" };
    }
    case "skill":
      return { kind, skill: word("skill") };
    case "web":
      return { kind, url: word("url"), query: word("query") };
    case "plan":
      if (name === "TodoWrite") return { kind, stepsLeft: stepsLeft(input.todos, "content") };
      return name === "ExitPlanMode" && typeof input.plan === "string" ? { kind, plan: input.plan } : { kind };
    case "mcp":
      return { kind, tool: name.slice(name.lastIndexOf("__") + 2), arguments: input };
    default:
      return { kind };
  }
}

/** Never throws, since a transcript also holds the calls that the client turned down as invalid. */
export function toolCall(name: string, input: Input): ToolCall {
  // A guard on Bash is about commands, whichever tool runs them.
  const alias = runsCommand(name) ? "bash" : name === "MultiEdit" ? "edit" : currentName(name).toLowerCase();
  return readCall(name, input, (text) => {
    const details = detailsOf(name, input, text);
    return { ...details, aliases: [alias], changes: details.kind === "edit" ? [changeOf(name, input, text)] : [] };
  });
}

export const CLAUDE_TOOLS: Tools = {
  call: toolCall,
  sample(tool, field, text): ToolCall {
    if (tool === null) return toolCall("Write", { file_path: text });
    const name = tool.replace(/^(?:\*|bash)$/i, "Bash");
    return toolCall(name, { [field || usualField(name) || "text"]: text });
  },
  currentName,
  defaultAgent: "general-purpose",
  subagentModels: "haiku, sonnet or opus",
  everyday: ["Read", "Edit", "MultiEdit", "Write", "Bash", "PowerShell", "Grep", "Glob", "LS"],
  housekeeping: ["TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "ToolSearch"],
  confined: "Agent Edit Glob Grep NotebookEdit Read Skill Task TodoWrite ToolSearch Write".split(" "),
};
