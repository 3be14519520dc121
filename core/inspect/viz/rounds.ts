// The history as the page needs it. Unlike `History`, which decides deletions, this also reads the lines of 0.x.
import * as v from "valibot";
import { localDate } from "../../base/time.ts";
import { ARM_COUNTS, ARM_TEXTS, ARMS, type PerArm, perArm } from "../../measure/counts.ts";
import { VERDICTS } from "../../measure/plan.ts";
import { historyPaths } from "../../measure/results_folder.ts";
import { type Damage, readJsonl } from "../../base/store/jsonl.ts";
import type { Root } from "../../base/store/root.ts";

const Mean = v.nullish(v.pipe(v.number(), v.minValue(0), v.maxValue(1)), null);

/** Early versions of 0.x wrote seconds since the epoch. */
const Time = v.pipe(
  v.union([v.string(), v.number()]),
  v.transform((ts) => new Date(typeof ts === "number" ? ts * 1000 : ts)),
  v.date("it is not a time"),
);

const Line = v.pipe(
  v.object({
    ts: Time,
    case: v.string(),
    uid: v.nullish(v.string()),
    role: v.nullish(v.string()),
    key: v.nullish(v.string()),
    keys: v.nullish(ARM_TEXTS),
    ablate: v.nullish(v.string()),
    model: v.nullish(v.string(), null),
    verdict: v.nullish(v.picklist(VERDICTS)),
    with: Mean,
    without: Mean,
    passes: v.nullish(ARM_COUNTS),
    measured: v.nullish(ARM_COUNTS),
    attempted: v.nullish(ARM_COUNTS),
  }),
  v.check(
    ({ passes, measured, attempted }) =>
      !passes || !measured ||
      ARMS.every((arm) => passes[arm] <= measured[arm] && measured[arm] <= (attempted ?? measured)[arm]),
    "its counts contradict each other",
  ),
);
export type Round = v.InferOutput<typeof Line>;

/** The counted lines, oldest first, each once. Controls and confirmations test something other than the rule. */
export function readRounds(root: Root, onDamage: (damage: Damage) => void): Round[] {
  const rounds = new Map<string | number, Round>();
  for (const line of historyPaths(root).flatMap((path) => [...readJsonl(path, Line, onDamage)])) {
    if (!line.role) rounds.set(line.uid ?? rounds.size, line);
  }
  return [...rounds.values()].sort((a, b) => +a.ts - +b.ts);
}

/** The runs of one arm. */
export interface Runs {
  passes: number;
  measured: number;
  /** Started, and gave no answer. */
  unmeasured: number;
  /** Null when nothing was measured. With no counts, as in early 0.x, it is a mean score. */
  rate: number | null;
}

type Counted = Pick<Round, "with" | "without" | "ablate" | "passes" | "measured" | "attempted">;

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
  return [...Map.groupBy(rounds.toSorted((a, b) => +a.ts - +b.ts), ({ ts }) => localDate(ts))]
    .map(([date, lines]) => ({ date, ...perArm((arm) => addUp(lines, arm)) }));
}
