// Whether a claim can be shown to be unfounded, from the newest call backwards.
import { analyseCall, type CallAnalysis } from "../../core/host/tool_call.ts";
import type { Activity, Turn } from "../../core/host/transcript/turn.ts";
import { runsLinter } from "./actions.ts";
import { type Receipt, receiptIn, runsGit } from "./receipts.ts";
import { outcomeIn, plain, totalsIn } from "./results.ts";
import type { Kind } from "./settings.ts";

/** Why a claim is unfounded: its last try failed or never showed how it ended, files changed since, or there was none. */
export type Lack = "failed" | "unseen" | "stale" | "none";

interface Claim {
  kind: Kind;
  cwd: string;
  /** The user's own patterns of a call that proves it. */
  receipts: string[];
  /** The message owns up to a failure, as in "2 fail, 60 pass", so a failed run backs it too. */
  admitsFailure: boolean;
  /** It credits a git hook, which may have printed nothing. */
  creditsHook: boolean;
  /** Whether someone else's text states the same. */
  isStatedIn(text: string): boolean;
}

/** Notes, logs and scratch files, whose change outdates nothing. */
const NOT_CODE = /\.(?:mdx?|txt|rst|log|out|output)$|[\\/]\.(?:claude|git)[\\/]|\.gitignore$/i;
/** A linter's count of findings, or the place of one. */
const COMPLAINT = /\b[1-9]\d{0,6} (?:error|warning|issue|problem|offense)|\.\w{1,6}:\d{1,7}:\d/;
const STILL_RUNNING = /running in (?:the )?background|moved to the background|<status>running|"?status"?: ?"?running/i;
const EXITED_BADLY = /(?<!\/)exit[_ ]code\W{1,3}[1-9]|<status>(?:failed|killed)/i;

function changesCode({ writes }: CallAnalysis, cwd: string): boolean {
  return writes.some(({ kind, path, change }) =>
    kind === "write" && path !== null && !NOT_CODE.test(path) &&
    (path.startsWith(cwd) || change && !/^(?:\/private)?\/tmp\//.test(path))
  );
}

/** How the call ended. One in the background ends with its notification, or a later read of its output. */
function endOf({ tools, notices = [] }: Activity, at: number): { output: string; failed: boolean } | null {
  const { call, result } = tools[at]!;
  if (result === null) return null;
  const started = call.kind === "shell" && (call.background || STILL_RUNNING.test(result.text.slice(0, 300)));
  if (!started || result.failed) return { output: result.text, failed: result.failed };
  const id = /\bID: ?([\w-]+)|\btask ([\w-]*\d[\w-]*)/.exec(result.text)?.slice(1).find(Boolean);
  if (!id) return null;
  const names = new RegExp(`\\b${id}\\b`);
  const notice = notices.findLast(({ source, text }) => source === "task" && names.test(text))?.text;
  const read = tools.slice(at + 1).findLast(({ call, result }) =>
    result && !result.failed && /^(?:output|read|shell)$/.test(call.kind) && names.test(JSON.stringify(call.input))
  )?.result?.text;
  const output = read ?? notice ?? "";
  const ended = notice !== undefined || /<status>(?:completed|failed|killed)|<exit_code>/.test(output);
  return ended ? { output, failed: EXITED_BADLY.test(notice ?? output) } : null;
}

/** A subagent's report, the user's words or a summary: what they state cannot be checked from here. */
function receiptInText(claim: Claim, text: string): Receipt {
  const quoted = claim.kind === "tests"
    ? totalsIn(plain(text))
    : (claim.kind === "pushed" || claim.kind === "merged") && outcomeIn(claim.kind, text);
  return quoted || claim.isStatedIn(text) ? "done" : null;
}

/** One call or notice, as it bears on a claim. */
interface Step {
  receipt: Receipt;
  commits?: boolean;
  /** Whether a linter found something to mend. */
  lints?: boolean;
  /** Whether a receipt from before it no longer holds. */
  outdates?: boolean;
}

interface Inquiry extends Claim {
  /** Whether it covers earlier turns. Within one turn, only a test run or a push can be outdated. */
  wide: boolean;
}

async function stepAt(activity: Activity, at: number, inquiry: Inquiry): Promise<Step> {
  const { kind, cwd } = inquiry;
  const { call } = activity.tools[at]!;
  const end = endOf(activity, at);
  const worked = end?.failed === false;
  if (call.kind === "subagent" && kind !== "verified") {
    return { receipt: worked ? receiptInText(inquiry, end.output) : null };
  }
  const analysis = await analyseCall(call, cwd);
  const run = { call, analysis, ...end ?? { output: "", failed: false } };
  const found = await receiptIn(kind, run, inquiry.receipts);
  if (end === null && kind !== "verified") return { receipt: found && "unseen" };
  const commits = worked && runsGit(analysis, "commit");
  // A line that commits and then fails to push has still made the commit.
  const outdates = kind === "pushed" && (commits || found === "failed" && runsGit(analysis, "commit")) ||
    kind !== "merged" && kind !== "sent" && (kind !== "pushed" || inquiry.wide) && worked && changesCode(analysis, cwd);
  const receipt = found ?? (commits && inquiry.creditsHook ? "possible" : null);
  const lints = analysis.commands.some(runsLinter) && (!worked || COMPLAINT.test(run.output));
  return { receipt, commits, outdates, lints };
}

/** Newest first, and worked out only as far as they are asked for. */
async function* stepsOf(activity: Activity, inquiry: Inquiry): AsyncGenerator<Step> {
  const notices = (activity.notices ?? []).filter(({ source }) => inquiry.wide || source === "task");
  for (let at = activity.tools.length; at >= 0; at--) {
    while (notices.at(-1)?.after === at) yield { receipt: receiptInText(inquiry, notices.pop()!.text) };
    if (at > 0) yield await stepAt(activity, at - 1, inquiry);
  }
}

async function lackIn(activity: Activity, inquiry: Inquiry): Promise<Lack | null> {
  const { kind, wide } = inquiry;
  let lack: Lack = "none", possible = false, committed = false, changed = false;
  for await (const { receipt, commits, lints, outdates } of stepsOf(activity, inquiry)) {
    // Edits that follow a linter's complaint in the same turn are taken to answer it, which leaves behaviour as it was.
    if (lints && kind === "tests" && !wide && lack === "none") changed = false;
    if (changed && (receipt === "done" || receipt === "failed")) return lack === "none" ? "stale" : lack;
    if (receipt === "done") return null;
    if (receipt === "failed") {
      // A merge that stopped at a conflict is finished by a commit.
      if (kind === "merged" && committed || inquiry.admitsFailure && (kind === "tests" || kind === "verified")) {
        return null;
      }
      // The last test run decides. Another act may have worked on one object and failed on the next.
      if (kind === "tests" || wide && kind !== "verified") return "failed";
      lack = "failed";
      possible &&= kind !== "pushed";
    }
    if (receipt === "unseen" && lack === "none") lack = "unseen";
    possible ||= receipt === "possible" && lack === "none" && !changed;
    committed ||= commits === true;
    if (outdates && possible && (wide || kind === "tests")) return null;
    changed ||= outdates === true && (wide || lack === "unseen" || kind === "tests" || kind === "pushed");
  }
  // The receipt may lie in the part that is missing.
  return possible || wide && activity.truncated && !changed && lack === "none" ? null : lack;
}

/** Null when the claim stands. Earlier turns are read only when this one does not settle it. */
export async function lackOf(turn: Turn, claim: Claim): Promise<Lack | null> {
  const lack = await lackIn(turn, { ...claim, wide: false });
  if (lack === null || lack === "failed") return lack;
  return await lackIn(turn.session?.() ?? turn, { ...claim, wide: true });
}
