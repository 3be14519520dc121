// What measuring a whole file may cost and save, before any draft or run.
import { DEFAULT_LIMITS } from "../plan.ts";
import { barFor } from "./bar.ts";
import { confirmingRuns } from "./schedule.ts";
import type { SharedRule } from "./state.ts";

export interface Range {
  low: number;
  high: number;
}

export interface RunCost {
  usd: number;
  seconds: number;
}

/** Beyond so many requests, measuring is not worth its price by default. */
export const MOST_REQUESTS_TO_EARN_BACK = 20_000;

export const RULES_IN_A_TASK = 8;
const TASKS_FOR_A_RULE = 3;
/** The client's prices for its default model, in dollars a token. */
export const USD_A_TOKEN = { cacheWrite: 5e-6, cacheRead: 0.2e-6, output: 20e-6 } as const;
/** A first request costs $0.017, or $0.002 as a repeat. The later turns, 3 to 10 of $0.01 and 5 s, are assumed. */
const DEFAULT_COST: Record<keyof Range, RunCost> = {
  low: { usd: 0.002 + 3 * 0.01, seconds: 4 * 5 },
  high: { usd: 0.017 + 10 * 0.01, seconds: 11 * 5 },
};
/** A line is written to the cache once in a session, which is assumed to make 20 requests, and read by the others. */
const USD_A_TOKEN_A_REQUEST = (USD_A_TOKEN.cacheWrite + 19 * USD_A_TOKEN.cacheRead) / 20;

export interface EstimateInput {
  /** The rules that have no verdict yet. */
  rules: readonly SharedRule[];
  /** Stored tasks, which need no draft and are all run to confirm. */
  tasks?: number;
  /** What stored runs of tasks cost. */
  costs?: readonly RunCost[];
  /** Runs at a time. */
  jobs?: number;
  margin?: number;
}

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
  isWorthIt: boolean;
  priceFrom: "stored runs" | "defaults";
}

function range(value: (end: keyof Range) => number): Range {
  return { low: value("low"), high: value("high") };
}

/** The mean, less or plus two standard errors and a tenth. A few runs say little, so they get a wider range. */
function meanRange(values: readonly number[]): Range {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const spread = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0)) / values.length;
  const width = 2 * spread + mean * Math.max(0.1, 0.5 / values.length);
  return { low: Math.max(Math.min(...values) / 2, mean - width), high: mean + width };
}

export function estimate({ rules, tasks = 0, costs = [], jobs = 1, margin }: EstimateInput): Estimate {
  const { steps } = barFor(margin ?? DEFAULT_LIMITS.margin);
  const groups = Math.ceil(rules.length / RULES_IN_A_TASK);
  const needed = groups * TASKS_FOR_A_RULE;
  const drafts = Math.ceil(Math.max(0, needed - tasks) / TASKS_FOR_A_RULE);
  const all = groups === 0 ? 0 : Math.max(tasks, needed);
  // At best every run is an occasion and none fails. At worst half are, a rule has a failure to make up for, a draft
  // needs its repair and the confirmation is made twice.
  const runs = {
    low: drafts + groups * (steps[0]!.passes + 1) + needed + all,
    high: 2 * (drafts + groups * (steps[1]!.passes + 1) + needed + (all && confirmingRuns(all))),
  };
  const priced = costs.filter(({ usd }) => usd > 0);
  const each = (key: keyof RunCost): Range =>
    priced.length > 0 ? meanRange(priced.map((cost) => cost[key])) : range((end) => DEFAULT_COST[end][key]);
  const usd = range((end) => runs[end] * each("usd")[end]);
  const tokens = rules.reduce((sum, rule) => sum + rule.tokens, 0);
  const requests = tokens > 0 ? range((end) => Math.ceil(usd[end] / (tokens * USD_A_TOKEN_A_REQUEST))) : null;
  return {
    runs,
    usd,
    seconds: range((end) => Math.ceil(runs[end] * each("seconds")[end] / Math.max(1, jobs))),
    tokens,
    requests,
    isWorthIt: requests !== null && (requests.low + requests.high) / 2 <= MOST_REQUESTS_TO_EARN_BACK,
    priceFrom: priced.length > 0 ? "stored runs" : "defaults",
  };
}
