import { Refusal } from "../../../base/errors.ts";
import { didYouMean } from "../../../base/nearest.ts";
import { userPath } from "../../../base/store/paths.ts";
import { SHELL_TOOLS } from "../tools.ts";
import { parseSpecifier } from "./syntax.ts";
import { toEvent } from "../hooks.ts";
import type { HookEvent } from "../../event.ts";

/** A tool call that is asked about. */
export interface Call {
  tool: string;
  /** The command, absolute path, host or name that rules are matched against. Empty for a bare tool. */
  subject: string;
  /** As a hook would get it. */
  input: Record<string, string>;
}

/** The field of each tool's input that goes between the parentheses. */
const FIELDS = new Map(Object.entries({
  ...Object.fromEntries(SHELL_TOOLS.map((tool) => [tool, "command"])),
  Read: "file_path",
  Edit: "file_path",
  Write: "file_path",
  NotebookEdit: "notebook_path",
  Grep: "path",
  Glob: "path",
  WebFetch: "url",
  WebSearch: "query",
  Agent: "subagent_type",
  Skill: "skill",
}));

const FORM = "Write a call as 'Bash(git push origin main)', 'Edit(src/app.ts)' or 'mcp__server__tool'.";

function urlOf(content: string): URL {
  const address = content.replace(/^domain:/, "");
  const url = address.includes("://") ? address : `https://${address}`;
  if (!URL.canParse(url)) throw new Refusal(`${content} is not a URL or a host.`);
  return new URL(url);
}

/** Reads a call as a user types it, with paths relative to the project. */
export function parseCall(text: string, projectDir: string): Call {
  const call = parseSpecifier(text.trim());
  if (call === null) throw new Refusal(`"${text}" is not a tool call. ${FORM}`);
  const { tool, content } = call;
  const field = FIELDS.get(tool);
  if (field === undefined && !tool.startsWith("mcp__") && (content || !/^[A-Z]/.test(tool))) {
    throw new Refusal(`${tool} is not a tool that takes a pattern.${didYouMean(tool, [...FIELDS.keys()])} ${FORM}`);
  }
  return callOf(tool, field && content ? { [field]: field === "url" ? urlOf(content).href : content } : {}, projectDir);
}

/** The call that a tool's input stands for. */
export function callOf(tool: string, input: Record<string, unknown>, projectDir: string): Call {
  const field = FIELDS.get(tool) ?? "";
  const content = input[field];
  if (typeof content !== "string") return { tool, subject: "", input: {} };
  const value = field.endsWith("path") ? userPath(projectDir, content) : content;
  const subject = field === "url" && URL.canParse(value) ? new URL(value).hostname : value;
  return { tool, subject, input: { [field]: value } };
}

/** What a hook would be sent before this call. */
export function eventOf({ tool, input }: Call, cwd: string): HookEvent {
  return toEvent({ hook_event_name: "PreToolUse", session_id: "explain", cwd, tool_name: tool, tool_input: input });
}
