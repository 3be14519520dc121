// Whether a guard names tools and a field that the client would ever send.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { TOOL_FIELDS, TOOLS } from "../../host/claude/tool_names.ts";
import type { Guard } from "./guard.ts";
import { toolsOf } from "./match.ts";

const EVENT = new RegExp(
  "^(?:(?:Pre|Post)(?:ToolUse|Compact)\\w*|Session(?:Start|End)|Subagent(?:Start|Stop)|Stop(?:Failure)?|" +
    "UserPromptSubmit|Permission(?:Request|Denied)|Notification)$",
  "i",
);

function faultOf(name: string, field: string): string | null {
  if (name === "*" || /^mcp__[\w-]+__[\w-]+$/i.test(name)) return null;
  if (EVENT.test(name)) return `${name} is an event, and a guard reads a tool's input. Name a tool, such as Bash.`;
  if (!/^[\w-]{1,100}$/.test(name) || /^mcp_/i.test(name)) {
    return `"${name}" is no tool's name. Give whole names, such as Bash or mcp__SERVER__TOOL, or * alone.`;
  }
  const distance = (tool: string): number =>
    levenshteinDistance(name.toLowerCase().replace(/_?tool$/, ""), tool.toLowerCase());
  const tool = TOOLS.reduce((best, next) => distance(next) < distance(best) ? next : best);
  if (distance(tool) > 2) return null;
  if (name.toLowerCase() !== tool.toLowerCase()) return `there is no tool ${name}. Did you mean ${tool}?`;
  const fields = TOOL_FIELDS[tool]?.split(" ");
  return field && fields && !fields.includes(field)
    ? `${tool} has no field ${field}. It has ${fields.join(", ")}.`
    : null;
}

/** Why the guard could never fire on a tool that it names, as whole sentences, or null. */
export function whyNeverFires(guard: Guard): string | null {
  const names = guard.path ? [] : toolsOf(guard);
  return names.map((name) => faultOf(name, guard.field)).find(Boolean) ?? null;
}
