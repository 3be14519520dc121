// What finishing the measurement of the files may cost and save, before any run.
import { sumOf } from "@std/collections/sum-of";
import type { Unit } from "../../rules/units/units.ts";
import { type Estimate, estimate, type Range, range, runsFor } from "../shared/estimate.ts";
import { confirmingRuns } from "../shared/schedule.ts";
import type { TaskEvidence } from "../tasks/evidence.ts";

/** What a unit with cases of its own takes when it is needed, and when it is inert and confirmed. */
const RUNS_ON_CASES: Range = { low: 7, high: 24 };

/** The units that still take calls. */
interface Waiting {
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
  const tasks = evidence.tasks.size;
  const [fresh, begun] = [runsFor(undrafted.length), runsFor(open.length, tasks)];
  const made = evidence.runs.filter(({ removed }) => open.some(({ id }) => removed.includes(id))).length;
  const confirms = tasks > 0 && all.length > onCases.length;
  const least = { low: confirms ? tasks : 0, high: confirms ? confirmingRuns(tasks) : 0 };
  const runs = range((end) =>
    fresh[end] + Math.max(least[end], begun[end] - made) + onCases.length * RUNS_ON_CASES[end]
  );
  const stored = evidence.runs.map(({ line }) => line);
  return { units: all.length, ...estimate(runs, stored, sumOf(all, ({ tokens }) => tokens), jobs) };
}
