// Codex's tools, and the neutral call that each makes. A hook knows the shell by one name, and the model by others.
import { isAbsolute } from "@std/path";
import { PLATFORM } from "../../base/platform.ts";
import type { Tools } from "../host.ts";
import { type Input, readCall, stepsLeft, type TextReader, type ToolsByKind } from "../shared/tools.ts";
import type { ToolCall, ToolDetails, ToolKind } from "../tool_call.ts";
import { patchChanges, patchesInLine } from "./patch.ts";

export const TOOLS_OF: ToolsByKind = {
  shell: ["Bash"],
  edit: ["apply_patch"],
  read: ["view_image"],
  subagent: ["*spawn_agent"],
  plan: ["update_plan", "request_user_input"],
};

const SHELLS = ["Bash", "exec_command", "shell", "shell_command", "local_shell"];

/** A command is a line, or the arguments of a program, which is mostly a shell that is given a line. */
function lineIn(input: Input, text: TextReader): string {
  const { command } = input;
  if (!Array.isArray(command)) return text("command") || text("cmd");
  const words = command.map(String);
  if (words.length === 3 && /^-(?:l?c|Command)$/.test(words[1]!)) return words[2]!;
  return words.map((word) => /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}

function detailsOf(name: string, input: Input, text: TextReader): ToolDetails {
  if (SHELLS.includes(name)) {
    const dir = isAbsolute(text("workdir")) ? text("workdir") : "";
    return { kind: "shell", line: lineIn(input, text), dialect: PLATFORM.dialect, dir, background: false };
  }
  if (name.startsWith("mcp__")) return { kind: "mcp", tool: name.slice(name.lastIndexOf("__") + 2), arguments: input };
  if (name.endsWith("spawn_agent")) {
    const [agent, model, effort] = [text("agent_type"), text("model"), text("reasoning_effort")];
    return { kind: "subagent", agent, model, effort, inherits: false };
  }
  if (/(?:send_message|send_input|followup_task)$/.test(name)) return { kind: "message" };
  switch (name) {
    case "apply_patch":
      return { kind: "edit" };
    case "view_image":
      return { kind: "read", path: text("path"), whole: true };
    case "web_search":
      return { kind: "web", url: text("url"), query: text("query") };
    case "update_plan":
      return { kind: "plan", stepsLeft: stepsLeft(input.plan, "step") };
    case "request_user_input":
      return { kind: "plan" };
    case "write_stdin":
      return { kind: "output" };
    default:
      return { kind: "other" };
  }
}

/** A guard is written once for all hosts, with the names that Claude Code has. */
const ALIASES: Partial<Record<ToolKind, string[]>> = {
  shell: ["bash"],
  edit: ["write", "edit"],
  subagent: ["agent"],
  web: ["websearch"],
};

/** The patch tool's text is in `command`, as a hook gets it, or in `input`. */
export function toolCall(name: string, input: Input): ToolCall {
  return readCall(name, input, (text) => {
    const details = detailsOf(name, input, text);
    const changes = details.kind === "shell"
      ? patchesInLine(details.line, details.dir)
      : details.kind === "edit"
      ? patchChanges(text("command") || text("input"))
      : [];
    return { ...details, changes, aliases: ALIASES[details.kind] ?? [] };
  });
}

function patchOf(path: string, text: string): ToolCall {
  const command = `*** Begin Patch\n*** Add File: ${path}\n${text.replace(/^/gm, "+")}\n*** End Patch`;
  return toolCall("apply_patch", { command });
}

export const CODEX_TOOLS: Tools = {
  call: toolCall,
  sample(tool, field, text): ToolCall {
    if (tool === null) return patchOf(text, "");
    if (/^(?:write|edit|apply_patch)$/i.test(tool)) return patchOf("sample.txt", text);
    return /^(?:\*|bash)$/i.test(tool)
      ? toolCall("Bash", { [field || "command"]: text })
      : toolCall(tool, { [field || "text"]: text });
  },
  currentName: (tool) => tool,
  defaultAgent: "default",
  everyday: [...SHELLS, "apply_patch", "write_stdin"],
  housekeeping: ["update_plan"],
  confined: ["apply_patch"],
};
