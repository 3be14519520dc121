// The form of a permission rule, and the rules that the client drops when it reads the settings.
import type { Fault } from "../../harness/faults.ts";

/** Strongest first. */
export const EFFECTS = ["deny", "ask", "allow"] as const;
export type Effect = typeof EFFECTS[number];

/** The rules whose paths count for a file tool. A path in a rule of the tool's own name, as `Write(x)`, does not. */
export const FILE_ACCESS: ReadonlyMap<string, "Read" | "Edit"> = new Map<string, "Read" | "Edit">(
  Object.entries({ Read: "Read", Grep: "Read", Glob: "Read", Edit: "Edit", Write: "Edit", NotebookEdit: "Edit" }),
);

/** `Tool` or `Tool(content)`: the form of a rule, and of a call that is asked about. */
export interface Specifier {
  tool: string;
  content: string | null;
}

/** Null for a text of any other form. The client still takes `Task` for `Agent`. */
export function parseSpecifier(text: string): Specifier | null {
  const [, tool, content = null] = /^([\w*.-]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  return tool === undefined ? null : { tool: tool === "Task" ? "Agent" : tool, content };
}

/** A rule that was pasted from a web page may only look right. */
export function hiddenSpace(text: string): Fault | null {
  if (!/[\u00a0\u200b\u202f]/.test(text)) return null;
  return {
    message: "it has a no-break or zero-width space, which a plain space does not match",
    remedy: "Type it again.",
  };
}

/** Why the client drops a rule, as a clause. Null for one that it keeps. */
export function whySkipped(text: string, effect: Effect): Fault | null {
  const rule = parseSpecifier(text);
  const isMcp = text.startsWith("mcp__");
  if (rule === null || (/^[a-z]/.test(text) && !isMcp)) {
    const remedy = /^[a-z][^()]*$/.test(text) ? `Write Bash(${text}).` : "Write it as Tool or Tool(pattern).";
    return { message: "it is not Tool or Tool(pattern)", remedy };
  }
  const { tool, content } = rule;
  if (effect === "allow" && tool.includes("*") && !/^mcp__[^*]+__/.test(tool)) {
    return { message: "a star cannot allow tools, but for those of one MCP server", remedy: "Name each tool." };
  }
  if (content === null) return null;
  if (content === "" || content === ":*") {
    return { message: "its parentheses hold no pattern", remedy: "Give it one, or delete it." };
  }
  if (isMcp && (effect === "allow" || (content !== "*" && !content.includes(":")))) {
    return {
      message: "an MCP rule takes parentheses only to deny or ask, as (PARAMETER:VALUE)",
      remedy: `Write ${tool}.`,
    };
  }
  if (tool === "WebFetch" && content !== "*" && (!content.includes(":") || /^https?:/.test(content))) {
    return { message: "WebFetch takes a domain", remedy: "Write WebFetch(domain:HOST), or WebFetch for all." };
  }
  if ((tool === "Read" || tool === "Edit") && content.endsWith(":*")) {
    return { message: ":* is for Bash rules only", remedy: "Write the path as a glob, such as src/**." };
  }
  return null;
}
