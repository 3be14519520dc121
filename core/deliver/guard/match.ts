// Whether a tool call breaks a guard. Whatever is slow to load is loaded only when the guard could apply.
import { Refusal } from "../../base/errors.ts";
import { addedBy, type CallAnalysis, type ToolCall } from "../../host/tool_call.ts";
import { compilePatterns } from "../../base/linear_pattern.ts";
import type { Guard } from "../../rules/ledger/details.ts";
import type { LoadedGuard } from "./in_force.ts";
import type { Change } from "./paths.ts";
import { host } from "../../host/registry.ts";
import { memoized } from "../../base/memo.ts";

interface Call {
  call: ToolCall;
  projectDir: string;
  analysis(): Promise<CallAnalysis>;
}

/** Such a call only talks about things, so `*` leaves it out. */
function onlyTalks(call: ToolCall): boolean {
  return call.kind === "web" ? !call.url : ["search", "subagent", "plan", "output"].includes(call.kind);
}

export function toolsOf({ tool }: Guard): string[] {
  return (tool || "*").split(/[,|]/).map((name) => host.tools.currentName(name.trim()));
}

function watches(guard: Guard, call: ToolCall): boolean {
  const names = [call.name.toLowerCase(), ...call.aliases];
  return toolsOf(guard).some((name) => name === "*" ? !onlyTalks(call) : names.includes(name.toLowerCase()));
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

async function subjectsOf({ guard, literals }: LoadedGuard, { call, analysis }: Call): Promise<string[]> {
  const { field, mentions } = guard;
  if (call.kind === "edit" && !field) return call.changes.flatMap(addedBy);
  if (call.kind !== "shell" || (field && field !== "command")) return textsIn(call.input, field || undefined);
  if (call.fault) throw new Refusal(call.fault);
  const { line, dialect } = call;
  if (mentions) return [line];
  // A pattern for PowerShell alone names cmdlets, which the analysis knows by other names.
  if (dialect === "powershell" && !toolsOf(guard).some((name) => /^(?:\*|bash)$/i.test(name))) return [line];
  // Without an expansion, the program gets no word that is not in the line.
  if (!/[$`{]/.test(line) && !mayMatch(literals, line.replace(/\\\n|["'\\]/g, ""))) return [];
  return (await import("./running.ts")).runningTexts(line, await analysis(), guard.pattern);
}

/** For an imported pattern that looks around or refers back: a child process runs it, and is killed if it runs away. */
async function searchInChild(pattern: string, texts: string[]): Promise<string | null> {
  const { translatePattern } = await import("../../cases/python_regex.ts");
  const { runSearches } = await import("../../cases/matcher.ts");
  const [found] = await runSearches([{ pattern: { ...translatePattern(pattern, ""), written: pattern }, texts }]);
  if ("fault" in found!) throw new Refusal(found.fault);
  return texts.find((_, at) => found!.hits[at]) ?? null;
}

/** A backtest asks for the same pattern many times. Null stands for one that the linear engine does not take. */
const matcherOf = memoized((pattern: string) => compilePatterns([pattern]).catch(() => null));

async function matchedText(loaded: LoadedGuard, call: Call): Promise<string | null> {
  if (!watches(loaded.guard, call.call)) return null;
  const texts = [...new Set(await subjectsOf(loaded, call))].filter((text) => mayMatch(loaded.literals, text));
  if (texts.length === 0) return null;
  const { pattern } = loaded.guard;
  const matcher = await matcherOf(pattern);
  if (matcher === null) return searchInChild(pattern, texts);
  return texts.reduce((found: string | null, text) => found ?? matcher(text), null);
}

async function changesBy({ analysis }: Call): Promise<Change[]> {
  const changes: Change[] = [];
  // What a script file does is left out.
  for (const { path, glob, recursive } of (await analysis()).writes.filter(({ script }) => !script)) {
    if (path) changes.push({ path, recursive });
    else if (glob) changes.push(...(await import("./shell_globs.ts")).expanded(glob, recursive));
  }
  return changes;
}

/** Expanding a call's wildcards reads folders, and every path guard asks about the same call. */
const changesOf = new WeakMap<Call, Change[]>();

async function changedPath({ guard, base }: LoadedGuard, call: Call): Promise<string | null> {
  const changes = changesOf.get(call) ?? await changesBy(call);
  changesOf.set(call, changes);
  if (changes.length === 0) return null;
  const { covers } = await import("./paths.ts");
  return changes.find((change) => covers(guard.path, change, base, call.projectDir))?.path ?? null;
}

/** The text or the path by which the call breaks the guard, or null. Refuses a pattern that cannot be run. */
export function violationOf(loaded: LoadedGuard, call: Call): Promise<string | null> {
  return loaded.guard.path ? changedPath(loaded, call) : matchedText(loaded, call);
}
