// What finishing the measurement of the files may cost and save, before any run.
import type { Unit } from "../../rules/units/units.ts";
import { type Estimate, estimate, MOST_REQUESTS_TO_EARN_BACK, type Range } from "../shared/estimate.ts";
import { confirmingRuns } from "../shared/schedule.ts";
import type { TaskEvidence } from "../tasks/evidence.ts";

/** What a unit with cases of its own takes when it is needed, and when it is inert and confirmed. */
const RUNS_ON_CASES: Range = { low: 7, high: 24 };

/** The units that still take calls. */
export interface Waiting {
  undrafted: Unit[];
  /** They have tasks, and no verdict. */
  open: Unit[];
  /** They are inert on tasks, and may go once that is confirmed. */
  unconfirmed: Unit[];
  onCases: Unit[];
}

export interface Price extends Estimate {
  units: number;
}

/** Null when nothing waits. */
export function priceOf(evidence: TaskEvidence, waiting: Waiting, jobs: number): Price | null {
  const { undrafted, open, unconfirmed, onCases } = waiting;
  const all = [...undrafted, ...open, ...unconfirmed, ...onCases];
  if (all.length === 0) return null;
  const costs = evidence.runs.map(([, line]) => ({ usd: line.cost_usd ?? 0, seconds: line.task.seconds }));
  const whole = estimate({ rules: all, costs, jobs });
  const tasks = evidence.tasks.size;
  const fresh = estimate({ rules: undrafted }).runs;
  const begun = estimate({ rules: open, tasks }).runs;
  const made = evidence.runs.filter(([{ removed }]) => open.some(({ id }) => removed.includes(id))).length;
  const confirms = tasks > 0 && all.length > onCases.length;
  const least = { low: confirms ? tasks : 0, high: confirms ? confirmingRuns(tasks) : 0 };
  const range = (value: (end: keyof Range) => number): Range => ({ low: value("low"), high: value("high") });
  const runs = range((end) =>
    fresh[end] + Math.max(least[end], begun[end] - made) + onCases.length * RUNS_ON_CASES[end]
  );
  const scaled = (of: Range): Range => range((end) => of[end] * runs[end] / whole.runs[end]);
  const rounded = (of: Range): Range => range((end) => Math.ceil(scaled(of)[end]));
  const requests = whole.requests && rounded(whole.requests);
  const isWorthIt = requests !== null && (requests.low + requests.high) / 2 <= MOST_REQUESTS_TO_EARN_BACK;
  return {
    ...whole,
    units: all.length,
    runs,
    usd: scaled(whole.usd),
    seconds: rounded(whole.seconds),
    requests,
    isWorthIt,
  };
}
