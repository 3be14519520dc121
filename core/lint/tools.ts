import { levenshteinDistance } from "@std/text/levenshtein-distance";

/** Not every tool: the client gains some with each release, so a name that is far from these is left alone. */
const TOOLS = ("Agent Task Bash PowerShell Read Edit MultiEdit Write NotebookEdit Glob Grep WebFetch WebSearch Skill " +
  "TodoWrite AskUserQuestion ExitPlanMode").split(" ");

/** The tool that a name was meant to be: it differs in letter case, or by one letter. Null for a right or a new name. */
export function mistypedTool(name: string): string | null {
  if (TOOLS.includes(name) || name.length > 40) return null;
  const distance = (tool: string): number => levenshteinDistance(name.toLowerCase(), tool.toLowerCase());
  return TOOLS.find((tool) => distance(tool) <= 1) ?? null;
}
