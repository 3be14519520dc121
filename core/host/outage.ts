import type { Failure } from "./client.ts";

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
