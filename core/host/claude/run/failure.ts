import type { ProcessResult } from "../../../base/process/spawn.ts";
import { excerpt } from "../../../base/text.ts";
import type { Failure } from "../../client.ts";
import { outageOfStatus, type Outages, WAIT_SECONDS } from "../../shared/run/failure.ts";
import type { Ended } from "../../shared/run/process.ts";
import type { Stream, StreamEvent } from "./stream.ts";

type Outage = Failure["outage"];

/** How long the retries of one request may take before they count as an outage. */
const PATIENCE_MS = 30_000;

/** The known ways for a 400 to speak of the account or the model, and not of the request. */
const REJECTIONS: Outages = [
  [/\b(usage|spend|spending) limits?\b|\bbudget has been exceeded/i, "account"],
  [
    /\b(organi[sz]ation|account|workspace) (has been|is) (disabled|suspended|archived)|\bdisabled organi[sz]ation/i,
    "account",
  ],
  [/\bmodel identifier is invalid|\binvalid model\b/i, "model"],
];

const OUTAGE_BY_KIND = new Map<string | undefined, Outage>([
  ["authentication_failed", "login"],
  ["rate_limit", "usage limit"],
  ["billing_error", "billing"],
  ["server_error", "server"],
  ["overloaded", "server"],
  ["model_not_found", "model"],
]);

/** The client's own notices. Older clients print them as a successful answer. */
const NOTICES: Outages = [
  [/^(Not logged in|Invalid API key|Failed to authenticate\.)( \u00b7| API Error|$)/, "login"],
  [/^(You['\u2019]ve (hit|reached) your [\w -]{0,30}limit( \u00b7|$)|Claude AI usage limit reached)/, "usage limit"],
  [/^Credit balance is too low$/, "billing"],
  [/^API Error: (Repeated 529|Connection )/, "server"],
  [/^API Error:/, undefined],
];

const ENDINGS = new Map([
  ["error_max_turns", "stopped at the turn limit"],
  ["error_max_budget_usd", "stopped at the budget limit"],
  ["error_max_structured_output_retries", "the model's answers did not fit the schema"],
]);

/** Why a finished call gave no answer, or null when it gave one. With `mayStop`, one that we ended needs none. */
export function failureOf(stream: Stream, process: Ended, mayStop = false): Failure | null {
  const { result } = stream;
  if (process.failure) return process.failure;
  if (result === undefined && process.code !== 0) return crash(stream, process);
  const text = stream.text.trim();
  const notice = NOTICES.find(([pattern]) => pattern.test(text));
  if (result?.subtype !== undefined && result.subtype !== "success") {
    return { reason: ENDINGS.get(result.subtype) ?? excerpt([result.subtype, ...result.errors ?? []].join(": "), 200) };
  }
  if (result?.is_error || notice) return apiFailure(stream, text, notice?.[1]);
  if (result?.num_turns === 0) return { reason: `the prompt never reached the model: ${excerpt(text, 160)}` };
  if (result === undefined && stream.init) return { reason: "the client ended with no result" };
  if (result?.terminal_reason === "hook_stopped" && mayStop) return null;
  if (text === "" && result?.structured_output === undefined) return { reason: "the answer was empty" };
  return null;
}

/** The outage in an event after which the client would go on: paid overage, or a retry too far off to wait for. */
export function reasonToStop(event: StreamEvent): Failure | null {
  if (event.rate_limit_info?.isUsingOverage) {
    const resetsAt = resetTime([event]);
    const reason = "the plan's limit is reached, and further calls would be billed as extra usage";
    return { reason, outage: "overage", ...(resetsAt && { resetsAt }) };
  }
  if (event.subtype !== "api_retry") return null;
  const { attempt = 1, retry_delay_ms: delay = 0, error_status: status, error } = event;
  if (attempt * delay <= PATIENCE_MS) return null;
  const outage = OUTAGE_BY_KIND.get(error) ?? outageOfStatus(status) ?? "server";
  const reason = `the API answered ${status ?? error} and asked for a wait of ${Math.round(delay / 1000)}s`;
  if (outage !== "usage limit") return { reason, outage };
  const seconds = Math.ceil(delay / 1000);
  const resetsAt = new Date(Date.now() + delay);
  return { reason, outage, resetsAt, ...(seconds <= WAIT_SECONDS.longest && { retryAfterSeconds: seconds }) };
}

/** Whether the API rejected a request for a cause that the client does not know, and that may be the account's. */
export function isUnexplained({ events, result }: Stream): boolean {
  const kind = events.findLast(({ type }) => type === "assistant")?.error;
  return result?.api_error_status !== undefined && kind === "unknown";
}

function crash({ events }: Stream, { code, stderr, stdout }: ProcessResult): Failure {
  const detail = excerpt(stderr || (events.length === 0 ? stdout : ""), 200);
  const reason = `the client exited with ${code}${detail && `: ${detail}`}`;
  // A program that gives up before its first event (a bad flag, a broken wrapper) will do so every time.
  const killed = code > 128;
  return events.length === 0 && !killed ? { reason, outage: "client" } : { reason };
}

function apiFailure({ events, result }: Stream, text: string, noticed: Outage): Failure {
  const kind = events.findLast(({ type }) => type === "assistant")?.error;
  const status = result?.api_error_status ?? Number(/^API Error: (?:Request rejected \()?(\d{3})\b/.exec(text)?.[1]);
  const rejected = status === 400 ? REJECTIONS.find(([pattern]) => pattern.test(text))?.[1] : undefined;
  const outage = rejected ?? OUTAGE_BY_KIND.get(kind) ?? outageOfStatus(status) ?? noticed;
  const resetsAt = outage === "usage limit" ? resetTime(events) : undefined;
  return {
    reason: excerpt(text, 200) || "the client reported an error",
    ...(outage && { outage }),
    ...(resetsAt && { resetsAt }),
    // A plan's limit comes with its reset time, or in words of its own.
    ...(status === 429 && !resetsAt && noticed !== "usage limit" && { retryAfterSeconds: WAIT_SECONDS.usual }),
  };
}

function resetTime(events: readonly StreamEvent[]): Date | undefined {
  const limit = events.findLast((event) => event.rate_limit_info?.status === "rejected")?.rate_limit_info;
  return limit?.resetsAt === undefined ? undefined : new Date(limit.resetsAt * 1000);
}
