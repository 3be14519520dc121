import * as v from "valibot";
import { utcStamp } from "../base/time.ts";
import { isRecord } from "../host/event.ts";
import { type Damage, newUid, readJsonl } from "../base/store/jsonl.ts";
import type { Root } from "../base/store/root.ts";
import {
  addTallies,
  ARM_COUNTS,
  ARM_TEXTS,
  ARMS,
  NO_RUNS,
  perArm,
  storedCounts,
  type Tally,
  withDelta,
} from "./counts.ts";
import { pairKey } from "./keys.ts";
import { appendHistory, historyPaths } from "./results_folder.ts";
import { costOf, inArm, meanScore, type Run, tallyOf } from "./run.ts";
import type { Runner } from "./runner.ts";
import { ruleHashes, type Trial } from "./trial.ts";

const CountedLine = v.pipe(
  v.object({
    uid: v.string(),
    model: v.fallback(v.optional(v.string()), undefined),
    keys: ARM_TEXTS,
    seeded_sha256: ARM_TEXTS,
    /** On a confirmation: the uids of the rules that it left out. */
    deleting: v.optional(v.array(v.string())),
    passes: ARM_COUNTS,
    measured: ARM_COUNTS,
    attempted: ARM_COUNTS,
    stopped: v.optional(v.string()),
  }),
  v.check(
    ({ passes, measured, attempted }) =>
      ARMS.every((arm) => passes[arm] <= measured[arm] && measured[arm] <= attempted[arm]),
    "its counts contradict each other",
  ),
);

/** A line of 0.x has no `keys`. Its arms were not isolated, so it never counts. */
const UncountedLine = v.pipe(v.custom(isRecord, "not a JSON object"), v.transform(() => null));

const HistoryLine = v.lazy((line) => Object(line) === line && "keys" in Object(line) ? CountedLine : UncountedLine);

/** Every stored run, added up by arm key. */
export class History {
  readonly damage: Damage[] = [];
  /** The model of the last stored run. */
  lastModel: string | undefined;
  readonly #deletions = new Map<string, string[]>();
  readonly #root: Root;
  readonly #tallies = new Map<string, Tally>();
  readonly #seen = new Set<string>();

  constructor(root: Root) {
    this.#root = root;
    for (const path of historyPaths(root)) {
      for (const line of readJsonl(path, HistoryLine, (damage) => this.damage.push(damage))) {
        if (line) this.#count(line);
      }
    }
  }

  /** The runs under a key, or only those for which exactly `seeded` was seeded. */
  tally(key: string, seeded: string = ""): Tally {
    return this.#tallies.get(key + seeded) ?? NO_RUNS;
  }

  /** Each set of rules, by uid, whose joint deletion has been put to a confirmation. */
  get deletions(): Iterable<string[]> {
    return this.#deletions.values();
  }

  /** Stores lines made by `historyLine`, and counts them. */
  append(lines: readonly HistoryRow[]): void {
    if (lines.length === 0) return;
    appendHistory(this.#root, lines);
    for (const line of lines) this.#count(line);
  }

  #count(line: HistoryRow): void {
    if (this.#seen.has(line.uid)) return;
    this.#seen.add(line.uid);
    this.lastModel = line.model ?? this.lastModel;
    if (line.deleting) this.#deletions.set(`${line.deleting}`, line.deleting);
    for (const arm of ARMS) {
      const [passes, measured, attempted] = [line.passes[arm], line.measured[arm], line.attempted[arm]];
      const stuck = line.stopped ? 0 : attempted - measured;
      for (const key of [line.keys[arm], line.keys[arm] + line.seeded_sha256[arm]]) {
        this.#tallies.set(key, addTallies(this.tally(key), { passes, measured, attempted, stuck }));
      }
    }
  }
}

type HistoryRow = v.InferOutput<typeof CountedLine> & Record<string, unknown>;

function answeredBy(runs: readonly Run[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const model of runs.flatMap((run) => Object.keys(run.modelUsage))) {
    counts.set(model, (counts.get(model) ?? 0) + 1);
  }
  return Object.fromEntries(counts);
}

/** The line for some runs of one trial. Its counts are those runs' alone. */
export function historyLine(runner: Runner, trial: Trial, runs: readonly Run[], extra: object = {}): HistoryRow {
  const { conditions } = trial;
  const tallies = perArm((arm) => tallyOf(inArm(runs, arm)));
  return {
    ts: utcStamp(runner.startedAt),
    case: trial.case.name,
    target: Object.keys(trial.files.with),
    target_sha256: trial.files.with,
    ...withDelta(perArm((arm) => arm === "without" && conditions.ablate === "none" ? 0 : meanScore(inArm(runs, arm)))),
    runs: Math.max(tallies.with.attempted, tallies.without.attempted),
    unmeasured: perArm((arm) => tallies[arm].attempted - tallies[arm].measured),
    claude: runner.options.program,
    model: conditions.model,
    judge_model: conditions.judgeModel,
    answered_by: answeredBy(runs),
    key: pairKey(trial.keys),
    ablate: conditions.ablate,
    files_sha256: trial.files,
    rules_sha256: ruleHashes(trial),
    ...storedCounts(tallies),
    uid: newUid(),
    role: trial.role,
    keys: trial.keys,
    seeded_sha256: perArm((arm) => trial.stages[arm].hash),
    cost_usd: costOf(runs),
    ...runs.some((run) => run.costIncomplete) && { cost_incomplete: true },
    ...runs.some((run) => run.failure?.outage) ? { stopped: "unmeasured" } : {},
    ...extra,
  };
}
