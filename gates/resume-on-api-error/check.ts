import { redact } from "../../core/base/redact.ts";
import { excerpt } from "../../core/base/text.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { Effect, GateContext, Result } from "../kit/gate.ts";
import { errorsSinceAnswer, logLine } from "./history.ts";
import type { Config } from "./gate.ts";

// Which failures are resumed, how often and how soon. Each resume sends the whole conversation again, at the user's cost.

const NEEDS_THE_USER =
  /^(authentication_failed|billing|insufficient|invalid_api_key|account_on_hold|oauth_org_not_allowed|cloud_credential_error)/;
const FLAGGED = /safeguards|usage[ -]polic/i;
const TOO_LARGE = /(prompt|input) is too long|too[ _]large|\bimage\b.{0,80}\bexceed|API Error: 413\b/i;
/** The client files a bare 402 under `unknown`. */
const UNPAID = /API Error: 402\b/;
const BUSY = /^(rate_limit|overloaded)/;
const TRANSIENT = /^(server_error|api_error|unknown)|time(d_)?out|network|connection/;

const PLAIN_DELAYS = 5;
const MAX_DELAY_SECONDS = 3600;

/** The seconds to wait before resuming, or why not. `inARow` counts the failures since an answer, this one included. */
function plan(category: string, text: string, inARow: number, config: Config): { seconds: number } | { never: string } {
  if (NEEDS_THE_USER.test(category) || UNPAID.test(text)) return { never: "the login or the account needs the user" };
  if (FLAGGED.test(text)) return { never: "the request was flagged" };
  if (TOO_LARGE.test(`${category} ${text}`)) return { never: "the request is too large" };
  if (BUSY.test(category) || TRANSIENT.test(category)) {
    const seconds = BUSY.test(category) ? config.rate_limit_delay_s : config.delay_s;
    if (inARow <= PLAIN_DELAYS || seconds >= MAX_DELAY_SECONDS) return { seconds };
    return { seconds: Math.min(Math.max(seconds, 1) * 2 ** (inARow - PLAIN_DELAYS), MAX_DELAY_SECONDS) };
  }
  const limit = category.startsWith("invalid_request") ? 1 : 3;
  return inARow > limit ? { never: `${inARow} failures in a row` } : { seconds: config.delay_s };
}

/** The last failure. The transcript may lag, be missing, or hold a run longer than its tail, so the gate counts too. */
interface State {
  inARow: number;
  at: number;
  /** The id of the answer that this run of failures follows. */
  answer: string | null;
}

const FORGET_MS = 6 * 3600 * 1000;
const CANCEL: Effect = { kind: "task", name: "cancel", args: [], detached: false };

export default function check(event: HookEvent, context: GateContext<Config, State>): Result<State> {
  const { config, now, env } = context;
  const last = context.state();
  // A subagent, or a `claude -p` started by the agent, inherits the variables of a pane that is not its own.
  const hasPane = Boolean(env("STY") || (env("TMUX") && env("TMUX_PANE"))) && !event.agentId && !event.host.unattended;
  // After /clear the same pane is idle in another session.
  if (event.name === "sessionEnd") return hasPane && last ? { effects: [CANCEL] } : {};

  const { errors, answer } = errorsSinceAnswer(event.transcriptPath);
  const sameRun = last && now.getTime() - last.at < FORGET_MS && (answer === null || answer === last.answer);
  const inARow = Math.max(errors.length, sameRun ? last.inARow + 1 : 1);
  const category = event.apiError.category.toLowerCase().replace(/\W+/g, "_").slice(0, 60) || "unknown";
  const text = excerpt(`${event.lastMessage || (errors[0] ?? "")} ${event.apiError.details}`, 600);

  const next = hasPane ? plan(category, text, inARow, config) : { never: "no tmux or screen pane of its own" };
  const outcome = "never" in next ? `not resumed: ${next.never}` : `resuming in ${next.seconds} s`;
  const fields = [event.sessionId, category, outcome, redact(text)];
  const effects: Effect[] = [{ kind: "append", ...logLine(config, now, fields) }];
  if ("seconds" in next) {
    const { sessionId, transcriptPath, host: { pid } } = event;
    const args = [`${next.seconds}`, category, sessionId, transcriptPath, ...pid ? [pid] : []];
    effects.push({ kind: "task", name: "resume", args, detached: true });
  } else if (hasPane) effects.push(CANCEL);
  return event.agentId ? { effects } : { effects, update: () => ({ inARow, at: now.getTime(), answer }) };
}
