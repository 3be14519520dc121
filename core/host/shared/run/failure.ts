// Why a call gave no answer, or says nothing of its rule.
import type { ProcessResult } from "../../../base/process/spawn.ts";
import { excerpt } from "../../../base/text.ts";
import type { Failure } from "../../client.ts";

/** The wait for a limit that gives no time. One that asks for more than the longest is no per-minute limit. */
export const WAIT_SECONDS = { usual: 60, longest: 600 };

/** What an HTTP status of any provider says of every other call. */
export function outageOfStatus(status = 0): Failure["outage"] {
  const named: Record<number, Failure["outage"]> = {
    401: "login",
    402: "billing",
    403: "login",
    404: "model",
    429: "usage limit",
  };
  return status >= 500 ? "server" : named[status];
}

/** Words of a client's or a provider's, and what they say of every other call. */
export type Outages = readonly (readonly [RegExp, Failure["outage"]])[];

/** The failure in an API's message. Known words tell more than the status: a 429 in none is a per-minute limit. */
export function apiFailure(message: string, status: number, known: Outages, unsaid: string): Failure {
  const named = known.find(([pattern]) => pattern.test(message))?.[1];
  const outage = named ?? outageOfStatus(status);
  return {
    reason: excerpt(message, 200) || unsaid,
    ...outage && { outage },
    ...!named && status === 429 && { retryAfterSeconds: WAIT_SECONDS.usual },
  };
}

/** The failure of a client that ended with no result. One that gives up before its first event will do so every time. */
export function crashOf({ code, stderr }: ProcessResult, hadEvents: boolean): Failure {
  const detail = excerpt(stderr.trim().split("\n").slice(-3).join(" "), 200);
  const reason = `the client exited with ${code} and no result${detail && `: ${detail}`}`;
  return hadEvents || code > 128 ? { reason } : { reason, outage: "client" };
}

export function notReached(cause: string | null | undefined): string | null {
  return cause ? `the rule did not reach the model: ${cause}` : null;
}
