// What one tool call shows about one kind of claim.
import { compilePatterns } from "../../core/base/linear_pattern.ts";
import { type ShellCommand, textsOf } from "../../core/base/shell/analysis.ts";
import { type CallAnalysis, commandIn, lineOf, type ToolCall, type ToolKind } from "../../core/host/tool_call.ts";
import { actionsOf, gitCall, HTTP_CLIENTS, isPassive, runsOwnTask } from "./actions.ts";
import { neverRan, outcomeIn, plain, shownByGit, shownByRemote, totalsIn } from "./results.ts";
import type { Kind } from "./settings.ts";
import { maskOf, printedStatus } from "./status.ts";

/** `possible` is a call that may have done it out of sight, and `unseen` a try whose outcome never showed. */
export type Receipt = "done" | "failed" | "possible" | "unseen" | null;

/** A call that has ended. */
export interface EndedCall {
  call: ToolCall;
  analysis: CallAnalysis;
  output: string;
  failed: boolean;
}

const LOOKING: readonly ToolKind[] = ["shell", "output", "read", "search", "list", "web", "subagent", "mcp"];
const LOG_FILE = /\.(?:output|log|out|txt)$|^\/tmp\/[^./]+$/;
/** What acts on a running system, or looks at one. */
const OPERATES = /^(?:ssh|systemctl|launchctl|pm2|kubectl|supervisorctl|nixos-rebuild|darwin-rebuild)$/;
const MCP_READ = /\b(?:get|list|search|read|fetch|find|view|query|status)\b/;
const MCP_ACTIONS: Partial<Record<Kind, RegExp>> = {
  pushed: /\b(?:push|merge|create or update file)\b/,
  merged: /\bmerge\b/,
  sent: /\b(?:send|post|reply|forward|comment|notify|review|(?:create|add) (?:message|issue|pull request))\b/,
  deployed: /\b(?:deploy|deployment|publish|release|navigate)\b/,
  tests: /\btests?\b/,
};

const receiptOf = (outcome: boolean | null): Receipt => outcome === null ? null : outcome ? "done" : "failed";

export function runsGit({ commands }: CallAnalysis, verb: string): boolean {
  return commands.some((command) => {
    const words = [command.program, ...textsOf(command.args)];
    const git = isPassive(command) && command.program !== "git" ? -1 : words.slice(0, 2).indexOf("git");
    return git !== -1 && gitCall(words.slice(git + 1))[0] === verb;
  });
}

/** A command that sets out to do it. Its own status decides, and the output does where that is hidden. */
function judgeTry(kind: Kind, command: ShellCommand, { call, analysis, output, failed }: EndedCall): Receipt {
  const mask = maskOf(lineOf(call), analysis.heredocs, command);
  if (kind === "tests" && !mask && !failed) return totalsIn(output) === false ? "failed" : "done";
  const shown = outcomeIn(kind, output);
  if (mask) {
    // Git and its kin say when they fail, whereas a test run has to be seen to pass.
    const silent = kind === "tests" || failed || mask.at(-1)?.after === "&" ? "unseen" : "done";
    const printed = printedStatus(mask, output);
    return receiptOf(shown === false && HTTP_CLIENTS.has(command.program) ? false : printed ?? shown) ?? silent;
  }
  if (failed && analysis.commands.length > 1) return receiptOf(shown) ?? "unseen";
  if (failed) return kind === "tests" && shown === null && neverRan(output) ? "unseen" : "failed";
  // These exit with 0 when the server turns the request down, or only queues it.
  return shown === false && (HTTP_CLIENTS.has(command.program) || /automatically merged/.test(output))
    ? "failed"
    : "done";
}

function judgeShell(kind: Kind, run: EndedCall): Receipt {
  const { analysis, output, failed } = run;
  const { commands } = analysis;
  const shown = commands.some((command) => {
    if (command.program === "git") return !failed && shownByGit(gitCall(textsOf(command.args)), output).includes(kind);
    // `gh pr checks` fails while any check is pending.
    return /^(?:gh|glab)$/.test(command.program) && (!failed || kind === "tests") &&
      shownByRemote(textsOf(command.args).join(" "), output).includes(kind);
  });
  const tried = commands.findLast((command) => actionsOf(command).includes(kind));
  if (tried?.program === "gh" && kind === "tests" && failed && !shown && !/fail/i.test(output)) return "unseen";
  if (tried && !(shown && tried.program === "gh")) return judgeTry(kind, tried, run);
  if (shown) return "done";
  if (kind === "tests") {
    const hooked = runsGit(analysis, "commit") || runsGit(analysis, "push");
    const mayHoldRun = hooked ||
      commands.some((one) => !isPassive(one) || textsOf(one.args).some((arg) => LOG_FILE.test(arg)));
    if (mayHoldRun && totalsIn(output) !== null) return receiptOf(outcomeIn(kind, output));
    // Hooks print before git does, and a hook that fails stops it.
    if (hooked && !failed && /\btests?\b/i.test(output.split(/^\[\S+ [^\]\n]{7,60}\]|^To \S/m)[0]!)) return "possible";
  }
  const hidden = commands.findLast((one) =>
    runsOwnTask(one) && actionsOf(one).every((own) => own === "deployed" && kind !== "tests") ||
    kind === "deployed" && (OPERATES.test(one.program) || HTTP_CLIENTS.has(one.program)) &&
      !textsOf(one.args).some((arg) => arg.startsWith("--dry-run"))
  );
  return hidden && judgeTry(kind, hidden, run) === "done" ? "possible" : null;
}

function judgeOther(kind: Kind, { call, output, failed }: EndedCall): Receipt {
  if (call.kind === "mcp") {
    const action = call.tool.replace(/[-_]|(?=[A-Z])/g, " ").toLowerCase();
    if (MCP_READ.test(action)) return !failed && shownByRemote(call.name, output).includes(kind) ? "done" : null;
    if (MCP_ACTIONS[kind]?.test(action)) return receiptOf(!failed && outcomeIn(kind, output) !== false);
    return kind === "tests" ? receiptOf(totalsIn(output)) : null;
  }
  if (failed) return null;
  if (call.kind === "message" && kind === "sent") return "done";
  if (call.kind === "web" && kind === "deployed" && call.url) return "possible";
  if (call.kind !== "output" && !(call.kind === "read" && LOG_FILE.test(call.path))) return null;
  return receiptOf(kind === "tests" ? outcomeIn(kind, output) : outcomeIn(kind, output) || null);
}

export async function receiptIn(kind: Kind, ended: EndedCall, receipts: string[]): Promise<Receipt> {
  const { call, failed } = ended;
  if (kind === "verified") return LOOKING.includes(call.kind) ? receiptOf(!failed) : null;
  const run = { ...ended, output: plain(ended.output) };
  if (receipts.length > 0) {
    const matches = await compilePatterns(receipts, { ignoreCase: kind !== "pushed" && kind !== "merged" });
    const text = `${call.name} ${commandIn(call) ?? JSON.stringify(call.input).slice(0, 600)}`;
    if (matches(text) !== null) return receiptOf(!failed && outcomeIn(kind, run.output) !== false);
  }
  return call.kind === "shell" ? judgeShell(kind, run) : judgeOther(kind, run);
}
