import { isSystemError } from "../../../core/base/errors.ts";
import { withHost } from "../../../core/host/registry.ts";
import { everyTranscript } from "../../../core/host/transcript/every_host.ts";
import type { TranscriptFile, TranscriptFilter } from "../../../core/host/transcript/list.ts";
import { pastEventsOf, type Skipped, TranscriptReader } from "../../../core/host/transcript/read.ts";
import { type Gate, handles } from "../gate.ts";
import { Simulation } from "../simulation.ts";
import { lookAt } from "../../../core/base/store/paths.ts";
import { type GateReport, Tally } from "./tally.ts";

interface BacktestOptions extends Omit<TranscriptFilter, "subagents"> {
  /** A gate's settings for sessions started in a folder, asked once for each. Default: the gate's defaults. */
  configOf?(gate: Gate, projectDir: string): object | Promise<object>;
  /** How many to keep for each gate. Default 3. */
  examples?: number;
  /** Makes it end soon whatever the size of the history: the newest sessions first, and only the end of each. */
  limit?: { ms: number; tailBytes: number };
}

export interface Backtest {
  /** Those with an event in the period. */
  sessions: number;
  /** The final answers and the tool calls of the period, whichever gates look at them. */
  answers: number;
  calls: number;
  skipped: Skipped;
  /** Transcripts that the system would not let be read. */
  unreadable: string[];
  /** For each host that has files in a format that is not known, a sentence that says so. */
  unknown: string[];
  /** Whether `limit` left some of the period out. */
  cutShort: boolean;
  gates: GateReport[];
}

function isGone(folder: string): boolean {
  return !lookAt(folder)?.isDirectory;
}

class Replay {
  readonly tallies: Tally[];
  readonly sessions = new Set<string>();
  answers = 0;
  calls = 0;
  cutShort = false;
  readonly #deadline: number;
  readonly #seen = new Set<string>();
  readonly #configs = new Map<string, Promise<object>>();

  constructor(gates: readonly Gate[], readonly options: BacktestOptions) {
    this.tallies = gates.map((gate) => new Tally(gate, options.examples ?? 3));
    this.#deadline = performance.now() + (options.limit?.ms ?? Infinity);
  }

  /** To be asked only when there is more to play. */
  isOutOfTime(): boolean {
    const late = performance.now() >= this.#deadline;
    this.cutShort ||= late;
    return late;
  }

  async play({ path, size }: TranscriptFile): Promise<Skipped> {
    const offset = Math.max(0, size - (this.options.limit?.tailBytes ?? Infinity));
    const reader = new TranscriptReader(path, { from: { offset, queued: [] } });
    this.cutShort ||= offset > 0;
    // A turn whose start is cut off lacks the results that prove its claims.
    let wholeTurn = offset === 0;
    let simulation: Simulation | undefined;
    for (const past of pastEventsOf(reader, path)) {
      if (this.isOutOfTime()) break;
      const { event, turn, time, key } = past;
      simulation ??= new Simulation(event.cwd);
      const now = new Date(time);
      wholeTurn ||= event.name === "prompt";
      const inPeriod = wholeTurn && (this.options.since === undefined || now >= this.options.since);
      if (inPeriod) this.sessions.add(event.sessionId);
      // Old and copied events are played all the same, since a gate's state comes from them.
      const counts = inPeriod && (key === null || !this.#seen.has(key));
      if (counts && key !== null) this.#seen.add(key);
      if (counts && event.name === "stop") this.answers++;
      if (counts && event.name === "beforeTool") this.calls++;
      for (const tally of this.tallies.filter(({ gate }) => handles(gate, event))) {
        if (tally.gate.needsFolder && [event.cwd, simulation.projectDir].some(isGone)) {
          if (counts) tally.unjudged();
          continue;
        }
        try {
          const config = await this.#configOf(tally.gate, simulation.projectDir);
          const result = await simulation.play(tally.gate, event, { config, turn, now });
          if (counts) tally.answered(past, result);
        } catch (error) {
          if (counts) tally.crashed(past, error);
        }
      }
    }
    return reader.skipped;
  }

  #configOf(gate: Gate, projectDir: string): Promise<object> {
    const key = `${gate.name} ${projectDir}`;
    if (!this.#configs.has(key)) {
      this.#configs.set(key, Promise.resolve(this.options.configOf?.(gate, projectDir) ?? {}));
    }
    return this.#configs.get(key)!;
  }
}

/** Replays past sessions, their subagents' too, through the gates. It calls no model and changes nothing. */
export async function backtest(gates: readonly Gate[], options: BacktestOptions = {}): Promise<Backtest> {
  const unknown: string[] = [];
  const files = everyTranscript({ ...options, subagents: true }, (reason) => unknown.push(reason));
  const replay = new Replay(gates, options);
  const skipped: Skipped = { malformed: 0, oversized: 0, torn: 0 };
  const unreadable: string[] = [];
  for (const file of options.limit ? files.reverse() : files) {
    if (replay.isOutOfTime()) break;
    try {
      const lines = await withHost(file.host, () => replay.play(file));
      for (const kind of ["malformed", "oversized", "torn"] as const) skipped[kind] += lines[kind];
    } catch (error) {
      if (!isSystemError(error)) throw error;
      unreadable.push(file.path);
    }
  }
  const { sessions, answers, calls, cutShort, tallies } = replay;
  const reports = tallies.map((tally) => tally.report());
  return { sessions: sessions.size, answers, calls, skipped, unreadable, unknown, cutShort, gates: reports };
}
