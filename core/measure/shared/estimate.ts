// What measuring a whole file may cost and save, before any draft or run.
import { sumOf } from "@std/collections/sum-of";
import type { TaskLine } from "../history.ts";
import { PASSES_NEEDED } from "./bar.ts";
import { confirmingRuns } from "./schedule.ts";

export interface Range {
  low: number;
  high: number;
}

/** Beyond so many requests, measuring is not worth its price by default. */
export const MOST_REQUESTS_TO_EARN_BACK = 20_000;

export const RULES_IN_A_TASK = 8;
const TASKS_FOR_A_RULE = 3;
/** The client's prices for its default model, in dollars a token. */
export const USD_A_TOKEN = { cacheWrite: 5e-6, cacheRead: 0.2e-6, output: 20e-6 } as const;
/** A first request costs $0.017, or $0.002 as a repeat. The later turns, 3 to 10 of $0.01 and 5 s, are assumed. */
const DEFAULT_USD: Range = { low: 0.002 + 3 * 0.01, high: 0.017 + 10 * 0.01 };
const DEFAULT_SECONDS: Range = { low: 4 * 5, high: 11 * 5 };
/** A line is written to the cache once in a session, which is assumed to make 20 requests, and read by the others. */
const USD_A_TOKEN_A_REQUEST = (USD_A_TOKEN.cacheWrite + 19 * USD_A_TOKEN.cacheRead) / 20;

/** As `trim --json` has it. */
export interface Estimate {
  /** Every call: drafts, controls and confirmation too. */
  runs: Range;
  usd: Range;
  seconds: Range;
  /** The most that it may save on each request: every rule inert. */
  tokens: number;
  /** The requests after which the saving has paid for the runs, if every rule goes. Null when nothing can be saved. */
  requests: Range | null;
  /** Whether the middle of that range is within `MOST_REQUESTS_TO_EARN_BACK`. */
  worth_it: boolean;
  prices: "stored runs" | "defaults";
}

export function range(value: (end: keyof Range) => number): Range {
  return { low: value("low"), high: value("high") };
}

/** The mean, less or plus two standard errors and a tenth. A few runs say little, so they get a wider range. */
function meanRange(values: readonly number[]): Range {
  const mean = sumOf(values, (value) => value) / values.length;
  const spread = Math.sqrt(sumOf(values, (value) => (value - mean) ** 2)) / values.length;
  const width = 2 * spread + mean * Math.max(0.1, 0.5 / values.length);
  return { low: Math.max(Math.min(...values) / 2, mean - width), high: mean + width };
}

/** The runs that so many rules with no verdict take. Stored `tasks` need no draft, and are all run to confirm. */
export function runsFor(rules: number, tasks: number = 0): Range {
  const groups = Math.ceil(rules / RULES_IN_A_TASK);
  const needed = groups * TASKS_FOR_A_RULE;
  const drafts = Math.ceil(Math.max(0, needed - tasks) / TASKS_FOR_A_RULE);
  const all = groups === 0 ? 0 : Math.max(tasks, needed);
  // At best every run is an occasion and none fails. At worst half are, a rule has a failure to make up for, a draft
  // needs its repair and the confirmation is made twice.
  return {
    low: drafts + groups * (PASSES_NEEDED[0]! + 1) + needed + all,
    high: 2 * (drafts + groups * (PASSES_NEEDED[1]! + 1) + needed + (all && confirmingRuns(all))),
  };
}

/** What the runs cost at the prices of `stored` ones, `jobs` at a time, set against the `tokens` that they may save. */
export function estimate(runs: Range, stored: readonly TaskLine[], tokens: number = 0, jobs: number = 1): Estimate {
  const priced = stored.filter(({ cost_usd = 0 }) => cost_usd > 0);
  const usdEach = priced.length > 0 ? meanRange(priced.map((line) => line.cost_usd!)) : DEFAULT_USD;
  const secondsEach = priced.length > 0 ? meanRange(priced.map((line) => line.task.seconds)) : DEFAULT_SECONDS;
  const usd = range((end) => runs[end] * usdEach[end]);
  const requests = tokens > 0 ? range((end) => Math.ceil(usd[end] / (tokens * USD_A_TOKEN_A_REQUEST))) : null;
  return {
    runs,
    usd,
    seconds: range((end) => Math.ceil(runs[end] * secondsEach[end] / jobs)),
    tokens,
    requests,
    worth_it: requests !== null && (requests.low + requests.high) / 2 <= MOST_REQUESTS_TO_EARN_BACK,
    prices: priced.length > 0 ? "stored runs" : "defaults",
  };
}
