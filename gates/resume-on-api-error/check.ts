import { redact } from "../../core/base/redact.ts";
import { excerpt } from "../../core/base/text.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { Effect, GateContext, Result } from "../kit/gate.ts";
import { errorsSinceAnswer } from "./history.ts";
import { logLine } from "./log.ts";
import { plan } from "./policy.ts";
import type { Config } from "./settings.ts";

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

  const next = hasPane ? plan({ category, text, inARow }, config) : { never: "no tmux or screen pane of its own" };
  const outcome = "never" in next ? `not resumed: ${next.never}` : `resuming in ${next.seconds} s`;
  const fields = [event.sessionId, category, outcome, redact(text)];
  const effects: Effect[] = [{ kind: "append", ...logLine(config, now, fields) }];
  if ("seconds" in next) {
    const args = [
      `${next.seconds}`,
      category,
      event.sessionId,
      event.transcriptPath,
      ...event.host.pid ? [event.host.pid] : [],
    ];
    effects.push({ kind: "task", name: "resume", args, detached: true });
  } else if (hasPane) effects.push(CANCEL);
  return event.agentId ? { effects } : { effects, update: () => ({ inARow, at: now.getTime(), answer }) };
}
