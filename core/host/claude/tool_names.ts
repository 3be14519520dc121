// The client's own tools.
import { levenshteinDistance } from "@std/text/levenshtein-distance";

/** The keys of each tool's input, at any depth. */
export const TOOL_FIELDS: Record<string, string> = {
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
