// Applies rules' probes to real transcripts, a batch at a time, so that memory stays flat.
import { isSystemError } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { runSearches } from "../../cases/matcher.ts";
import { everyTranscript, readTranscript } from "../../host/transcript/every_host.ts";
import { type Outcome, outcomesOf, type Probe } from "./probes.ts";
import type { ListedRule } from "../../rules/catalog.ts";

const BATCH_CHARACTERS = 8_000_000;

export interface Violation {
  time: number;
  /** A gate refused it, a gate only warned, the user said so, or a grader found it. */
  source: "refused" | "warned" | "corrected" | "graded";
  session: string;
  /** The gate, the user's words, or the grader. */
  detail: string;
}

/** A rule to look for. The scan fills in the last three fields. */
export interface Watch {
  rule: ListedRule;
  global: boolean;
  /** When the rule came in, in milliseconds since the epoch. */
  since: number;
  /** The scan drops one that cannot be run. */
  probes: Probe[];
  /** How many turns the rule was in force for, since the period began. */
  turns: number;
  /** By turn, however many probes agree. */
  breaches: Map<number, Violation>;
  faults: string[];
}

interface Pending {
  watch: Watch;
  texts: string[];
  /** One for each text. */
  turns: { number: number; time: number; session: string }[];
}

class Batch {
  #pending = new Map<Probe, Pending>();
  characters = 0;

  add(watch: Watch, turn: Outcome, number: number): void {
    for (const probe of watch.probes) {
      if (!this.#pending.has(probe)) this.#pending.set(probe, { watch, texts: [], turns: [] });
      const { texts, turns } = this.#pending.get(probe)!;
      for (const text of probe.texts(turn).filter(Boolean)) {
        texts.push(text);
        turns.push({ number, time: turn.time, session: turn.session });
        this.characters += text.length;
      }
    }
  }

  async run(signal?: AbortSignal): Promise<void> {
    const searches = [...this.#pending].map(([probe, pending]) => ({ ...pending, probe, pattern: probe.pattern }))
      .filter(({ texts }) => texts.length > 0);
    [this.#pending, this.characters] = [new Map(), 0];
    for (const found of await runSearches(searches, signal)) {
      const { probe, watch, turns } = found;
      if ("fault" in found) {
        watch.faults.push(`${probe.name}: ${found.fault}`);
        watch.probes = watch.probes.filter((other) => other !== probe);
        continue;
      }
      for (const { number, time, session } of turns.filter((_, text) => found.hits[text])) {
        watch.breaches.set(number, { time, source: "graded", session, detail: probe.name });
      }
    }
  }
}

/** Reads the project's sessions, and for a global rule everyone's. Returns what could not be read. */
export async function scanTranscripts(
  project: string,
  watches: readonly Watch[],
  periodStart: number,
  signal?: AbortSignal,
): Promise<string[]> {
  if (watches.length === 0) return [];
  const starts = watches.map(({ since, probes }) => probes.length > 0 ? since : Math.max(since, periodStart));
  const since = new Date(starts.reduce((a, b) => Math.min(a, b)));
  const own = everyTranscript({ project, since });
  const ownPaths = new Set(own.map(({ path }) => path));
  const [batch, seen, faults] = [new Batch(), new Set<string>(), [] as string[]];
  let [number, skipped] = [0, 0];
  for (const { path } of watches.some(({ global }) => global) ? everyTranscript({ since }) : own) {
    signal?.throwIfAborted();
    const reader = readTranscript(path, { outputs: false });
    try {
      for (const turn of outcomesOf(reader)) {
        if (turn.uuid && seen.has(turn.uuid)) continue;
        seen.add(turn.uuid);
        number++;
        for (const watch of watches.filter((one) => turn.time >= one.since && (one.global || ownPaths.has(path)))) {
          if (turn.time >= periodStart) watch.turns++;
          batch.add(watch, turn, number);
        }
        if (batch.characters > BATCH_CHARACTERS) await batch.run(signal);
      }
    } catch (error) {
      if (!isSystemError(error)) throw error;
      faults.push(`${path} could not be read in full: ${error.message}`);
    }
    skipped += reader.skipped.malformed + reader.skipped.oversized + reader.skipped.torn;
  }
  await batch.run(signal);
  return skipped > 0 ? [...faults, `skipped ${count(skipped, "transcript line")} that could not be read`] : faults;
}
