// A backtest that takes seconds whatever the size of the history: the newest sessions first, until the time is up.
import { isSystemError } from "../../core/base/errors.ts";
import { listTranscripts, type TranscriptFile } from "../../core/host/transcript/list.ts";
import { TranscriptReader } from "../../core/host/transcript/read.ts";
import { momentsOf } from "../../gates/backtest/moments.ts";
import { type GateReport, Tally } from "../../gates/backtest/tally.ts";
import { type Gate, handles } from "../../gates/kit/gate.ts";
import { Simulation } from "../../gates/kit/simulation.ts";

/** Of a longer transcript only the end is read, so that one session cannot take all the time. */
const TAIL_BYTES = 8 * 1024 * 1024;

export interface Trial {
  /** Those with an event that was counted. */
  sessions: number;
  /** False when some of the period was not reached, or could not be read. */
  complete: boolean;
  gates: GateReport[];
}

/** Replays the sessions since a time through gates, each with its settings. It changes nothing. */
export async function tryGates(configs: ReadonlyMap<Gate, object>, since: Date, limitMs: number): Promise<Trial> {
  const tallies = [...configs.keys()].map((gate) => new Tally(gate, 1));
  const [sessions, seen] = [new Set<string>(), new Set<string>()];
  const files = listTranscripts({ since, subagents: true }).reverse();
  const deadline = performance.now() + limitMs;
  let complete = true;

  const play = async ({ path, size }: TranscriptFile): Promise<void> => {
    const offset = Math.max(0, size - TAIL_BYTES);
    if (offset > 0) complete = false;
    // A turn whose start is cut off lacks the results that prove its claims.
    let wholeTurn = offset === 0;
    let simulation: Simulation | undefined;
    const reader = new TranscriptReader(path, { from: { offset, queued: [] } });
    for (const moment of momentsOf(reader, path)) {
      if (performance.now() >= deadline) return void (complete = false);
      const { event, turn, time, key } = moment;
      const now = new Date(time);
      simulation ??= new Simulation(event.cwd);
      wholeTurn ||= event.name === "UserPromptSubmit";
      const counts = wholeTurn && now >= since && (key === null || !seen.has(key));
      if (counts) sessions.add(event.sessionId);
      if (counts && key !== null) seen.add(key);
      for (const tally of tallies.filter(({ gate }) => handles(gate, event))) {
        try {
          const result = await simulation.play(tally.gate, event, { config: configs.get(tally.gate)!, turn, now });
          if (counts) tally.answered(moment, result);
        } catch (error) {
          if (counts) tally.crashed(moment, error);
        }
      }
    }
  };

  for (const file of files) {
    if (performance.now() >= deadline) {
      complete = false;
      break;
    }
    await play(file).catch((error) => {
      if (!isSystemError(error)) throw error;
      complete = false;
    });
  }
  return { sessions: sessions.size, complete, gates: tallies.map((tally) => tally.report()) };
}
