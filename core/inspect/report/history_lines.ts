import * as v from "valibot";
import { ARM_COUNTS, ARM_TEXTS, ARMS } from "../../measure/counts.ts";
import { PLAN_NAMES } from "../../measure/plan.ts";
import { IdTable } from "./id_table.ts";
import type { Log } from "./log.ts";

const text = v.nullish(v.string());
const mean = v.nullish(v.number(), null);

/** Every form since the first: before 0.9.0 a line has no `key` and no counts, and before 1.0 no `uid` or `keys`. */
const LINE = v.pipe(
  v.object({
    ts: v.optional(v.unknown()),
    case: v.string(),
    with: mean,
    without: mean,
    delta: mean,
    runs: mean,
    unmeasured: v.fallback(v.optional(v.partial(ARM_COUNTS)), undefined),
    key: text,
    passes: v.nullish(ARM_COUNTS),
    measured: v.nullish(ARM_COUNTS),
    attempted: v.nullish(ARM_COUNTS),
    plan: v.fallback(v.optional(v.picklist(PLAN_NAMES)), undefined),
    margin: v.nullish(v.pipe(v.number(), v.gtValue(0), v.ltValue(1))),
    max_runs: v.nullish(v.pipe(v.number(), v.integer(), v.minValue(1))),
    pooled_keys: v.nullish(v.array(ARM_TEXTS)),
    uid: text,
    role: text,
    keys: v.nullish(ARM_TEXTS),
  }),
  v.check(({ passes, measured }) => !passes || !measured || ARMS.every((arm) => passes[arm] <= measured[arm])),
);

export type HistoryLine = v.InferOutput<typeof LINE> & { time: number | null };

/** The lines that measure a case, each once. Controls and confirmations, which have a `role`, are left out. */
export function* historyLines(log: Log): Generator<HistoryLine> {
  const seen = new IdTable();
  for (const line of log.rows(LINE)) {
    if (!line.role && (!line.uid || seen.set(line.uid))) yield Object.assign(line, { time: log.timeOf(line.ts) });
  }
}
