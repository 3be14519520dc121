// Whether a tool call breaks a guard. Whatever is slow to load is loaded only when the guard could apply.
import { Refusal } from "../base/errors.ts";
import { dialectOf, editedPath, type HookEvent, inputText, runsCommand, SHELL_TOOLS } from "../host/event.ts";
import { compilePatterns, type Matcher } from "../patterns/linear.ts";
import type { ShellAnalysis } from "../shell/analysis.ts";
import { userPath } from "../store/paths.ts";
import type { Guard } from "./guard.ts";
import type { Armed } from "./in_force.ts";
import type { Change } from "./paths.ts";

interface Call {
  event: HookEvent;
  projectDir: string;
  shell(): Promise<ShellAnalysis>;
}

const USUAL_FIELDS = new Map([
  ...SHELL_TOOLS.map((tool) => [tool.toLowerCase(), "command"] as const),
  ["edit", "new_string"],
  ["multiedit", "new_string"],
  ["write", "content"],
  ["notebookedit", "new_source"],
]);

/** Their input only talks about things, so `*` leaves them out. */
const TALKERS = /^(?:Grep|WebSearch|TodoWrite|Task\w*|Agent|AskUserQuestion|ExitPlanMode)$/;

/** The key of its input that a pattern reads by default. For another tool it reads every text. */
export function usualField(tool: string): string | undefined {
  return USUAL_FIELDS.get(tool.toLowerCase());
}

/** `Task` is the earlier name of `Agent`. */
function currentName(tool: string): string {
  return tool.toLowerCase() === "task" ? "Agent" : tool;
}

export function toolsOf({ tool }: Guard): string[] {
  return (tool || "*").split(/[,|]/).map((name) => currentName(name.trim()));
}

function watches(guard: Guard, tool: string): boolean {
  // A guard on Bash is about commands, whichever tool runs them.
  const names = [
    currentName(tool).toLowerCase(),
    ...tool === "MultiEdit" ? ["edit"] : runsCommand(tool) ? ["bash"] : [],
  ];
  return toolsOf(guard).some((name) => name === "*" ? !TALKERS.test(tool) : names.includes(name.toLowerCase()));
}

/** The values under that key at any depth, or all of them. */
function textsIn(input: object, field: string | undefined): string[] {
  const texts: string[] = [];
  const open: [unknown, boolean][] = [[input, field === undefined]];
  for (const [value, wanted] of open) {
    if (typeof value === "object") {
      for (const [key, inner] of Object.entries(value ?? {})) open.push([inner, wanted || key === field]);
    } else if (wanted) texts.push(String(value));
  }
  return texts;
}

function mayMatch(literals: readonly string[], text: string): boolean {
  const lower = text.toLowerCase();
  return literals.length === 0 || literals.some((literal) => lower.includes(literal));
}

async function subjectsOf({ guard, literals }: Armed, { event, shell }: Call): Promise<string[]> {
  const field = guard.field || usualField(event.toolName);
  if (!runsCommand(event.toolName) || field !== "command" || guard.mentions) return textsIn(event.toolInput, field);
  const line = inputText(event, "command");
  // A pattern for PowerShell alone names cmdlets, which the analysis knows by other names.
  if (dialectOf(event.toolName) === "powershell" && !watches(guard, "Bash")) return [line];
  // Without an expansion, the program gets no word that is not in the line.
  if (!/[$`{]/.test(line) && !mayMatch(literals, line.replace(/\\\n|["'\\]/g, ""))) return [];
  return (await import("./running.ts")).runningTexts(line, await shell(), guard.pattern);
}

/** For an imported pattern that looks around or refers back: a child process runs it, and is killed if it runs away. */
async function searchInChild(pattern: string, texts: string[]): Promise<string | null> {
  const [{ translatePattern }, { runSearches }] = await Promise.all([
    import("../cases/python_regex.ts"),
    import("../cases/matcher.ts"),
  ]);
  const [found] = await runSearches([{ pattern: { ...translatePattern(pattern, ""), written: pattern }, texts }]);
  if ("fault" in found!) throw new Refusal(found.fault);
  return texts.find((_, at) => found!.hits[at]) ?? null;
}

/** A backtest asks for the same pattern many times. Null stands for one that the linear engine does not take. */
const matchers = new Map<string, Promise<Matcher | null>>();

async function matchedText(armed: Armed, call: Call): Promise<string | null> {
  if (!watches(armed.guard, call.event.toolName)) return null;
  const texts = [...new Set(await subjectsOf(armed, call))].filter((text) => mayMatch(armed.literals, text));
  if (texts.length === 0) return null;
  const { pattern } = armed.guard;
  if (!matchers.has(pattern)) matchers.set(pattern, compilePatterns([pattern]).catch(() => null));
  const matcher = await matchers.get(pattern)!;
  if (matcher === null) return searchInChild(pattern, texts);
  return texts.reduce((found: string | null, text) => found ?? matcher(text), null);
}

async function changesBy({ event, shell }: Call): Promise<Change[]> {
  const edited = editedPath(event);
  if (edited) return [{ path: userPath(event.cwd, edited) }];
  if (!runsCommand(event.toolName)) return [];
  const analysis = await shell();
  return analysis.writes.length > 0 ? (await import("./changes.ts")).shellChanges(analysis) : [];
}

/** Expanding a call's wildcards reads folders, and every path guard asks about the same call. */
const changesOf = new WeakMap<Call, Change[]>();

async function changedPath({ guard, base }: Armed, call: Call): Promise<string | null> {
  const changes = changesOf.get(call) ?? await changesBy(call);
  changesOf.set(call, changes);
  if (changes.length === 0) return null;
  const { covers } = await import("./paths.ts");
  return changes.find((change) => covers(guard.path, change, base, call.projectDir))?.path ?? null;
}

/** The text or the path by which the call breaks the guard, or null. Refuses a pattern that cannot be run. */
export function breach(armed: Armed, call: Call): Promise<string | null> {
  return armed.guard.path ? changedPath(armed, call) : matchedText(armed, call);
}
