// The runs of the history as the page shows them: by arm, and by day.
import { localDate } from "../../base/time.ts";
import { type PerArm, perArm } from "../../measure/counts.ts";
import type { HistoryLine } from "../../measure/stored.ts";

export type Round = HistoryLine & { time: number };

/** The runs of one arm. */
export interface Runs {
  passes: number;
  measured: number;
  /** Started, and gave no answer. */
  unmeasured: number;
  /** Null when nothing was measured. With no counts, it is a mean score. */
  rate: number | null;
}

type Counted = Pick<Round, "with" | "without" | "passes" | "measured"> & Partial<Pick<Round, "ablate" | "attempted">>;

/** Adds up one arm. Mean scores stand in only where nothing was counted. */
export function addUp(lines: readonly Counted[], arm: keyof PerArm<unknown>): Runs {
  let [passes, measured, unmeasured] = [0, 0, 0];
  const means: number[] = [];
  for (const line of lines) {
    if (line.passes && line.measured) {
      passes += line.passes[arm];
      measured += line.measured[arm];
      unmeasured += (line.attempted ?? line.measured)[arm] - line.measured[arm];
    } else if (line[arm] !== null && !(arm === "without" && line.ablate === "none")) means.push(line[arm]);
  }
  const mean = means.length > 0 ? means.reduce((sum, one) => sum + one) / means.length : null;
  return { passes, measured, unmeasured, rate: measured > 0 ? passes / measured : mean };
}

export interface Day extends PerArm<Runs> {
  date: string;
}

/** The runs of each local day, oldest first, whatever the wording or the model was then. */
export function byDay(rounds: readonly Round[]): Day[] {
  return [...Map.groupBy(rounds.toSorted((a, b) => a.time - b.time), ({ time }) => localDate(new Date(time)))]
    .map(([date, lines]) => ({ date, ...perArm((arm) => addUp(lines, arm)) }));
}
