// Which failures are resumed, how often and how soon. Each resume sends the whole conversation again, at the user's cost.
import type { Config } from "./settings.ts";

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

interface Failure {
  category: string;
  text: string;
  /** How many failures there have been with no answer between them, this one included. */
  inARow: number;
}

/** The seconds to wait before resuming, or why the session is left alone. */
export function plan({ category, text, inARow }: Failure, config: Config): { seconds: number } | { never: string } {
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
