import { isSystemError } from "../../../core/base/errors.ts";
import { withHost } from "../../../core/host/registry.ts";
import { everyTranscript } from "../../../core/host/transcript/every_host.ts";
import type { TranscriptFile, TranscriptFilter } from "../../../core/host/transcript/list.ts";
import { pastEventsOf, type Skipped, TranscriptReader } from "../../../core/host/transcript/read.ts";
import { type Gate, handles } from "../gate.ts";
import { Simulation } from "../simulation.ts";
import { lookAt } from "../../../core/base/store/paths.ts";
import { memoized } from "../../../core/base/memo.ts";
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

/** Replays past sessions, their subagents' too, through the gates. It calls no model and changes nothing. */
export async function backtest(gates: readonly Gate[], options: BacktestOptions = {}): Promise<Backtest> {
  const { limit, since, examples = 3 } = options;
  const unknown: string[] = [];
  const files = everyTranscript({ ...options, subagents: true }, (reason) => unknown.push(reason));
  const skipped: Skipped = { malformed: 0, oversized: 0, torn: 0 };
  const totals = { answers: 0, calls: 0, skipped, unreadable: [] as string[], unknown, cutShort: false };
  const [sessions, seen] = [new Set<string>(), new Set<string>()];
  const tallies = gates.map((gate) => new Tally(gate, examples));
  const configOf = memoized((gate: Gate) => memoized(async (dir: string) => await options.configOf?.(gate, dir)));
  const deadline = performance.now() + (limit?.ms ?? Infinity);

  /** To be asked only when there is more to play. */
  function isOutOfTime(): boolean {
    const late = performance.now() >= deadline;
    totals.cutShort ||= late;
    return late;
  }

  async function play({ path, size }: TranscriptFile): Promise<void> {
    const offset = Math.max(0, size - (limit?.tailBytes ?? Infinity));
    const reader = new TranscriptReader(path, { from: { offset, queued: [] } });
    totals.cutShort ||= offset > 0;
    // A turn whose start is cut off lacks the results that prove its claims.
    let wholeTurn = offset === 0;
    let simulation: Simulation | undefined;
    for (const past of pastEventsOf(reader, path)) {
      if (isOutOfTime()) break;
      const { event, turn, time, key } = past;
      simulation ??= new Simulation(event.cwd);
      const now = new Date(time);
      wholeTurn ||= event.name === "prompt";
      const inPeriod = wholeTurn && (since === undefined || now >= since);
      if (inPeriod) sessions.add(event.sessionId);
      // Old and copied events are played all the same, since a gate's state comes from them.
      const counts = inPeriod && (key === null || !seen.has(key));
      if (counts && key !== null) seen.add(key);
      if (counts && event.name === "stop") totals.answers++;
      if (counts && event.name === "beforeTool") totals.calls++;
      for (const tally of tallies.filter(({ gate }) => handles(gate, event))) {
        if (tally.gate.needsFolder && [event.cwd, simulation.projectDir].some((dir) => !lookAt(dir)?.isDirectory)) {
          if (counts) tally.unjudged();
          continue;
        }
        try {
          const config = await configOf(tally.gate)(simulation.projectDir);
          const result = await simulation.play(tally.gate, event, { config, turn, now });
          if (counts) tally.answered(past, result);
        } catch (error) {
          if (counts) tally.crashed(past, error);
        }
      }
    }
    for (const kind of ["malformed", "oversized", "torn"] as const) skipped[kind] += reader.skipped[kind];
  }

  for (const file of limit ? files.reverse() : files) {
    if (isOutOfTime()) break;
    try {
      await withHost(file.host, () => play(file));
    } catch (error) {
      if (!isSystemError(error)) throw error;
      totals.unreadable.push(file.path);
    }
  }
  return { ...totals, sessions: sessions.size, gates: tallies.map((tally) => tally.report()) };
}
