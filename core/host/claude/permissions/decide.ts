// A tool call that is asked about, and what the permission rules say of it.
import { Refusal } from "../../../base/errors.ts";
import { didYouMean } from "../../../base/nearest.ts";
import { isInside, userPath } from "../../../base/store/paths.ts";
import type { HookEvent } from "../../event.ts";
import { toEvent } from "../hooks.ts";
import type { SettingsLayer } from "../settings.ts";
import { dialectOf, runsCommand, SHELL_TOOLS } from "../tools.ts";
import { ruleCommand, rulePowerShell, type Ruling } from "./bash.ts";
import { pathRule } from "./paths.ts";
import { fitsWildcard, permissionList, type PermissionRule, permissionRules, strongest } from "./rules.ts";
import { FILE_ACCESS, parseSpecifier } from "./syntax.ts";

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

/** `mcp__server` names every tool of the server. */
function namesTool({ tool: pattern }: PermissionRule, tool: string): boolean {
  if (pattern.includes("*")) return fitsWildcard(pattern, tool);
  return pattern === tool ||
    (pattern.startsWith("mcp__") && !/^mcp__.+__/.test(pattern) && tool.startsWith(`${pattern}__`));
}

function namesSubject({ content }: PermissionRule, { tool, subject }: Call): boolean {
  if (content === null || subject === "") return false;
  if (tool === "WebFetch") return fitsWildcard(content.toLowerCase(), `domain:${subject}`);
  return fitsWildcard(content.replace(/[: ]\*$/, tool === "Skill" ? "*" : "$&"), subject);
}

/** What the client's permission rules say of a call: deny, then ask, then allow, whichever layer a rule is in. */
export function decide(layers: readonly SettingsLayer[], call: Call, projectDir: string): Ruling {
  const rules = permissionRules(layers);
  const own = rules.filter((rule) => namesTool(rule, call.tool));
  const whole = own.filter(({ content }) => content === null);
  const access = FILE_ACCESS.get(call.tool);
  if (runsCommand(call.tool) && call.subject !== "") {
    const others = layers.flatMap((layer) => permissionList(layer, "additionalDirectories"));
    const { rule, parts } = dialectOf(call.tool) === "bash"
      ? ruleCommand(rules, call.subject, [projectDir, ...others.map((folder) => userPath(projectDir, folder))])
      : rulePowerShell(own, call.subject, projectDir);
    return { rule: strongest([rule, ...whole]), parts };
  }
  const particular = access && call.subject !== ""
    ? [
      pathRule(rules, access, call.subject, projectDir),
      ...own.filter(({ content }) => content === "*" && isInside(projectDir, call.subject)),
    ]
    : own.filter((rule) => namesSubject(rule, call));
  return { rule: strongest([...particular, ...whole]), parts: [] };
}
