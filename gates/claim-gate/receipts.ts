// What the tool calls of a turn prove.
import { analyseCall, type ToolCall, type ToolKind } from "../../core/host/tool_call.ts";
import type { ToolUse } from "../../core/host/transcript/turn.ts";
import { compilePatterns } from "../../core/base/linear_pattern.ts";
import { actionsOf, gitCall, runsOwnTask } from "./actions.ts";
import {
  countsTests,
  exitedBadly,
  isStillRunning,
  shownByGit,
  shownByRemote,
  showsFailure,
  showsSuccess,
} from "./results.ts";
import { type Config, type Kind, KINDS } from "./settings.ts";
import { host } from "../../core/host/registry.ts";

/** One try at an action. */
export interface Attempt {
  kind: Kind;
  succeeded: boolean;
}

const LOOKING: readonly ToolKind[] = ["shell", "output", "read", "search", "list", "web", "subagent", "mcp"];
const FILE_READERS = new Set(["cat", "tail", "head", "less", "grep"]);
const LOG_FILE = /\.(?:output|log|out)$/;
const MCP_READ = /\b(?:get|list|search|read|fetch|find|view|query|status)\b/;
const MCP_ACTIONS: [Kind, RegExp][] = [
  ["pushed", /\b(?:push|merge|create or update file)\b/],
  ["merged", /\bmerge\b/],
  ["sent", /\b(?:send|post|reply|forward|comment|notify|review|(?:create|add) (?:message|issue|pull request))\b/],
  ["deployed", /\b(?:deploy|deployment|publish|release)\b/],
  ["tests", /\btests?\b/],
];

/** What a call sets out to do, what it shows to be so already, and whether it reads another run's output. */
interface Reading {
  tries: Kind[];
  shows: Kind[];
  readsOutput: boolean;
  /** Whether a failure may be that of another command on the same line. */
  chained?: boolean;
}

async function readShell(call: ToolCall, output: string, cwd: string): Promise<Reading> {
  const { commands } = await analyseCall(call, cwd);
  const calls = commands.map(({ program, args }) => ({ program, args: args.map((arg) => arg.text) }));
  const tries = commands.flatMap(actionsOf);
  if (commands.some(runsOwnTask) && countsTests(output)) tries.push("tests");
  return {
    tries,
    shows: calls.flatMap(({ program, args }) => {
      if (program === "git") return shownByGit(gitCall(args), output);
      return program === "gh" || program === "glab" ? shownByRemote(args.join(" "), output) : [];
    }),
    readsOutput: calls.some(({ program, args }) => FILE_READERS.has(program) && args.some((arg) => LOG_FILE.test(arg))),
    chained: commands.length > 1,
  };
}

function readOther(call: ToolCall, output: string): Reading {
  const readsOutput = call.kind === "read"
    ? LOG_FILE.test(call.path)
    : call.kind === "output" || call.kind === "subagent";
  if (call.kind !== "mcp") return { tries: call.kind === "message" ? ["sent"] : [], shows: [], readsOutput };
  const action = call.tool.replace(/[-_]|(?=[A-Z])/g, " ").toLowerCase();
  if (MCP_READ.test(action)) return { tries: [], shows: shownByRemote(call.name, output), readsOutput };
  const tries = MCP_ACTIONS.filter(([, words]) => words.test(action)).map(([kind]) => kind);
  return { tries, shows: [], readsOutput };
}

async function configuredKinds(extra: Config["receipts_extra"], call: ToolCall): Promise<Kind[]> {
  const text = `${call.name} ${host.tools.commandIn(call) ?? JSON.stringify(call.input).slice(0, 600)}`;
  const kinds: Kind[] = [];
  for (const kind of KINDS) {
    const ignoreCase = kind !== "pushed" && kind !== "merged";
    if ((await compilePatterns(extra[kind] ?? [], { ignoreCase }))(text) !== null) kinds.push(kind);
  }
  return kinds;
}

/** Every attempt that the calls show, oldest first. */
export async function attemptsIn(tools: ToolUse[], cwd: string, extra: Config["receipts_extra"]): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  const inBackground = new Set<Kind>();
  for (const { call, result } of tools) {
    if (result === null) continue;
    const { text: output, failed } = result;
    const { tries, shows, readsOutput, chained = false } = call.kind === "shell"
      ? await readShell(call, output, cwd)
      : readOther(call, output);
    tries.push(...await configuredKinds(extra, call));
    if (LOOKING.includes(call.kind)) {
      attempts.push({ kind: "verified", succeeded: !failed });
    }
    if ((call.kind === "shell" && call.background) || isStillRunning(output.slice(0, 300))) {
      for (const kind of tries) inBackground.add(kind);
      continue;
    }
    for (const kind of tries) {
      const succeeded = failed ? chained && showsSuccess(kind, output) : !showsFailure(kind, output);
      attempts.push({ kind, succeeded });
    }
    if (failed) continue;
    attempts.push(...shows.map((kind) => ({ kind, succeeded: true })));
    for (const kind of readsOutput ? KINDS : []) {
      if (!inBackground.has(kind) && !showsSuccess(kind, output)) continue;
      attempts.push({ kind, succeeded: !showsFailure(kind, output) && !exitedBadly(output) });
    }
  }
  return attempts;
}
