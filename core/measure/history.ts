// Every stored run of the current host. All that any command says of a measurement is worked out from this.
import * as v from "valibot";
import { IdTable } from "../base/store/id_table.ts";
import { type Damage, newUid, readJsonl } from "../base/store/jsonl.ts";
import type { Root } from "../base/store/root.ts";
import { host } from "../host/registry.ts";
import { addTallies, ARMS, type Means, NO_RUNS, type PerArm, perArm, type Tally, withDelta } from "./counts.ts";
import { appendHistory, historyPaths } from "./results_folder.ts";
import { EarlierResults, HistoryLine, type TaskRecord } from "./stored.ts";

/** The `role` of a line with no runs, which says under what keys and plan the stored runs of its case are now read. */
export const READING = "reading";

export type TaskLine = HistoryLine & { task: TaskRecord };

/** The lines that speak for a case. */
interface CaseLines {
  newest: HistoryLine;
  /** The newest that was run toward a verdict. */
  decided?: HistoryLine;
  /** The scores of the call that wrote `newest`. */
  scores: PerArm<{ sum: number; runs: number }>;
}

/** Lines from elsewhere than the root's own files. */
interface Source {
  path: string;
  lines: Iterable<HistoryLine>;
}

/** Whether every run of the line gave an answer. */
export function isMeasured({ delta, unmeasured, flaw, measured }: HistoryLine): boolean {
  if (unmeasured?.with || unmeasured?.without) return false;
  // The adaptive plan often runs one arm alone, so that its line has no delta though every run was measured.
  return delta !== null || Boolean(!flaw && (measured?.with || measured?.without));
}

/** A line with counts speaks before a measured one, and that before any. One arm, or no answer, displaces no verdict. */
function replaces(line: HistoryLine, shown: HistoryLine | undefined): boolean {
  if (shown === undefined) return true;
  if (shown.decided && !line.decided && (line.ablate === "none" || !isMeasured(line))) return false;
  const rank = (one: HistoryLine): number => one.keys ? 2 : isMeasured(one) ? 1 : 0;
  return (rank(line) - rank(shown) || (line.time ?? 0) - (shown.time ?? 0)) >= 0;
}

function haveSameKeys(a: HistoryLine, b: HistoryLine): boolean {
  return ARMS.every((arm) => a.keys?.[arm] === b.keys?.[arm]);
}

export class History {
  readonly damage: Damage[] = [];
  readonly earlier: EarlierResults;
  /** The model of the last stored run. */
  lastModel: string | undefined;
  /** The runs of tasks, oldest first, less those that an outage ended. */
  readonly taskLines: TaskLine[] = [];
  readonly #host = host.name;
  readonly #cases = new Map<string, CaseLines>();
  readonly #controls = new Map<string, HistoryLine>();
  readonly #deletions = new Map<string, string[]>();
  readonly #tallies = new Map<string, Tally>();
  readonly #streaks = new Map<string, number>();
  readonly #prices = new Map<string, number>();
  readonly #seen = new IdTable();

  /** `onRuns` is given each line that measures a case, once. No line is kept for it, so a long history streams. */
  constructor(readonly root: Root, onRuns?: (line: HistoryLine) => void, source?: Source) {
    const paths = historyPaths(root);
    this.earlier = new EarlierResults(source?.path ?? paths[0]);
    const schema = v.pipe(HistoryLine, v.check(({ ts, time }) => !ts || time !== null, "its ts is not a time"));
    const read = (path: string): Iterable<HistoryLine> => readJsonl(path, schema, (one) => this.damage.push(one));
    for (const lines of source ? [source.lines] : paths.map(read)) {
      for (const line of lines) {
        if (line.host !== this.#host || line.uid && !this.#seen.set(line.uid)) continue;
        this.#add(line);
        if (!line.role) onRuns?.(line);
      }
    }
    this.taskLines.sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
  }

  /** The runs under a key, or only those for which exactly `seeded` was seeded. */
  tally(key: string, seeded: string = ""): Tally {
    return this.#tallies.get(key + seeded) ?? NO_RUNS;
  }

  /** How many of the last runs under a key gave no answer, by the case's own doing. */
  stuckStreak(key: string): number {
    return this.#streaks.get(key) ?? 0;
  }

  /** The dearest run of a case on a model, or for a new case that of the model. 0 when there is none. */
  priceOf(name: string, model: string): number {
    return this.#prices.get(`${model}\n${name}`) ?? this.#prices.get(model) ?? 0;
  }

  /** Each set of rules, by uid, whose joint deletion has been put to a confirmation. */
  get deletions(): Iterable<string[]> {
    return this.#deletions.values();
  }

  /** The cases that have lines, the last measured last. */
  get cases(): string[] {
    return [...this.#cases.keys()];
  }

  /** The newest line of a case. */
  newest(name: string): HistoryLine | undefined {
    return this.#cases.get(name)?.newest;
  }

  /** The line that says how a case's runs are read. A fixed count of runs adds to a verdict on the same keys. */
  reading(name: string): HistoryLine | undefined {
    const { newest, decided } = this.#cases.get(name) ?? {};
    return newest && this.earlier.complete(decided && haveSameKeys(decided, newest) ? decided : newest);
  }

  /** The mean scores of the last call that ran a case. */
  lastScores(name: string): Means {
    const { scores } = this.#cases.get(name)!;
    return withDelta(perArm((arm) => scores[arm].runs === 0 ? null : scores[arm].sum / scores[arm].runs));
  }

  /** The key of a case's last control run on this model, for lines that do not name it. */
  lastControl(name: string, model: string | undefined): string | null {
    const line = this.#controls.get(name);
    return line && line.model === model ? line.keys!.without : null;
  }

  /** Stores lines, and counts them. */
  append(rows: readonly object[]): void {
    const own = rows.map((row) => ({ ...row, uid: newUid(), ...this.#host !== "claude" && { host: this.#host } }));
    if (rows.length > 0) appendHistory(this.root, own);
    this.assume(rows);
  }

  /** Counts lines for this call alone. */
  assume(rows: readonly object[]): void {
    for (const row of rows) this.#add(v.parse(HistoryLine, row), true);
  }

  #add(line: HistoryLine, isNewest: boolean = false): void {
    if (line.task || (!line.flaw && line.role !== READING)) this.lastModel = line.model ?? this.lastModel;
    if (line.task && !line.stopped) this.taskLines.push({ ...line, task: line.task });
    if (line.deleting) this.#deletions.set(`${line.deleting}`, line.deleting);
    if (line.role === "control" && line.keys) this.#controls.set(line.case, line);
    if (!line.role || line.role === READING) this.#place(line, isNewest && line.decided);
    this.#price(line);
    if (!line.keys) return;
    for (const arm of ARMS) {
      const [key, passes, measured] = [line.keys[arm], line.passes![arm], line.measured![arm]];
      const attempted = line.attempted?.[arm] ?? measured;
      if (attempted === 0) continue;
      const stuck = line.stopped ? 0 : attempted - measured;
      this.#streaks.set(key, stuck === attempted ? this.stuckStreak(key) + stuck : 0);
      for (const under of line.seeded_sha256 ? [key, key + line.seeded_sha256[arm]] : [key]) {
        this.#tallies.set(under, addTallies(this.tally(under), { passes, measured, attempted, stuck }));
      }
    }
  }

  #price({ case: name, model, cost_usd, attempted }: HistoryLine): void {
    const runs = attempted ? attempted.with + attempted.without : 0;
    if (runs === 0 || !cost_usd || cost_usd < 0) return;
    for (const key of [`${model}`, `${model}\n${name}`]) {
      this.#prices.set(key, Math.max(this.#prices.get(key) ?? 0, cost_usd / runs));
    }
  }

  #place(line: HistoryLine, isNewest: boolean): void {
    const known = this.#cases.get(line.case);
    const decided = line.decided && (isNewest || replaces(line, known?.decided)) ? line : known?.decided;
    if (known) known.decided = decided;
    if (!isNewest && !replaces(line, known?.newest)) return;
    const sameCall = known && line.keys && known.newest.time === line.time && haveSameKeys(known.newest, line);
    const scores = perArm((arm) => {
      const { sum = 0, runs = 0 } = sameCall ? known.scores[arm] : {};
      const more = line[arm] === null ? 0 : line.measured?.[arm] ?? 1;
      return { sum: sum + more * (line[arm] ?? 0), runs: runs + more };
    });
    this.#cases.delete(line.case);
    this.#cases.set(line.case, { newest: line, decided, scores });
  }
}
