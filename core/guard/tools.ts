// Whether a guard names tools and a field that the client would ever send.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import type { Guard } from "./guard.ts";
import { toolsOf } from "./match.ts";

/** The keys of each tool's input, at any depth. */
const FIELDS: Record<string, string> = {
  Bash: "command description timeout run_in_background dangerouslyDisableSandbox",
  PowerShell: "command description timeout run_in_background dangerouslyDisableSandbox",
  Monitor: "command description timeout_ms persistent ws url protocols",
  Read: "file_path offset limit pages allow_large",
  Write: "file_path content",
  Edit: "file_path old_string new_string replace_all",
  MultiEdit: "file_path edits old_string new_string replace_all",
  NotebookEdit: "notebook_path cell_id new_source cell_type edit_mode",
  Glob: "pattern path",
  Grep: "pattern path glob type output_mode context head_limit offset multiline -A -B -C -i -n -o",
  WebFetch: "url prompt offset",
  WebSearch: "query allowed_domains blocked_domains",
  Agent: "description prompt subagent_type model effort run_in_background name team_name mode isolation",
  Skill: "skill args",
  TodoWrite: "todos content status activeForm",
};

/** The client gains tools with each release, so a name that is far from all of these is left alone. */
const TOOLS = [
  ...Object.keys(FIELDS),
  ...("AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree TaskCreate TaskGet TaskList TaskUpdate " +
    "TaskStop TaskOutput CronCreate CronDelete CronList SendMessage ToolSearch Workflow LSP REPL").split(" "),
];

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
  const tool = [...TOOLS, "Task"].reduce((best, next) => distance(next) < distance(best) ? next : best);
  if (distance(tool) > 2) return null;
  if (name.toLowerCase() !== tool.toLowerCase()) return `there is no tool ${name}. Did you mean ${tool}?`;
  const fields = FIELDS[tool]?.split(" ");
  return field && fields && !fields.includes(field)
    ? `${tool} has no field ${field}. It has ${fields.join(", ")}.`
    : null;
}

/** Why the guard could never fire on a tool that it names, as whole sentences, or null. */
export function whyNeverFires(guard: Guard): string | null {
  const names = guard.path ? [] : toolsOf(guard);
  return names.map((name) => faultOf(name, guard.field)).find(Boolean) ?? null;
}
