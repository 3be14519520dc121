// The names of the client's own tools, events and commands.
import { levenshteinDistance } from "@std/text/levenshtein-distance";
import { namesOf } from "../shared/names.ts";

/** The keys of each tool's input, at any depth. */
const TOOL_FIELDS: Record<string, string> = {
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
export const TOOLS = [
  ...Object.keys(TOOL_FIELDS),
  ...("Task AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree TaskCreate TaskGet TaskList " +
    "TaskUpdate TaskStop TaskOutput CronCreate CronDelete CronList SendMessage ToolSearch Workflow LSP REPL").split(
      " ",
    ),
];

/** The tool that a name was meant to be: it differs in letter case, or by one letter. Null for a right or a new name. */
export function mistypedTool(name: string): string | null {
  if (TOOLS.includes(name) || name.length > 40) return null;
  const distance = (tool: string): number => levenshteinDistance(name.toLowerCase(), tool.toLowerCase());
  // One letter away from an abbreviation is another word, as LS is from LSP.
  return TOOLS.find((tool) => distance(tool) <= (tool === tool.toUpperCase() ? 0 : 1)) ?? null;
}

const EVENT = new RegExp(
  "^(?:(?:Pre|Post)(?:ToolUse|Compact)\\w*|Session(?:Start|End)|Subagent(?:Start|Stop)|Stop(?:Failure)?|" +
    "UserPromptSubmit|Permission(?:Request|Denied)|Notification)$",
  "i",
);

export function whyNoCallHas(name: string, field: string): string | null {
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
  return listed.whyNoCallHas(tool, field);
}

/**
 * The client's own commands and bundled skills, with their aliases. A test holds it against what `claude -p` lists. The
 * second group is offered only in a terminal.
 */
const COMMANDS = `
  agents auto-mode-setup autocompact batch checkup claude-api clear code-review color compact config context cost
  dataviz debug deep-research doctor effort fast fewer-permission-prompts focus goal heapdump init insights list-agents
  loop mcp model name new output-style peers plugin-authoring proactive recap reload-plugins reload-skills rename reset
  review run run-skill-generator security-review settings simplify stats team-onboarding update-config usage verify
  workflow-authoring workflow-launch-exec

  add-dir allowed-tools branch btw bug checkpoint chrome continue copy desktop diff exit export feedback fork help hooks
  ide install-github-app install-slack-app keybindings login logout memory mobile permissions plan plugin plugins
  privacy-settings quit release-notes remote-control resume rewind sandbox schedule skills status statusline tasks
  teleport terminal-setup theme upgrade voice
`;

const listed = namesOf(TOOL_FIELDS, COMMANDS);
export const { isBuiltInCommand } = listed;
