// The one model call of a reflection or a curation.
import { join } from "@std/path";
import { orRefusal, Refusal } from "../../../base/errors.ts";
import { withLock } from "../../../base/store/lock.ts";
import { ensureStateDir } from "../../../base/store/paths.ts";
import { localDate } from "../../../base/time.ts";
import { validateJson } from "../../../base/validate.ts";
import type { Failure } from "../../../host/client.ts";
import type { Cap, Spender } from "../../../host/spender.ts";
import { raise, total } from "../counters.ts";
import { type Intent, INTENTS_JSON_SCHEMA, IntentsSchema } from "../intent.ts";
import type { Layers } from "../layers.ts";
import type { Limits } from "../limits.ts";
import type { IntentResult } from "../promoter.ts";

export const TIMEOUT_SECONDS = 240;

export interface Job {
  layers: Layers;
  limits: Limits;
  dailyCap: number;
  cap: Cap;
  /** Asked only when there is something to send. */
  spender(): Promise<Spender>;
  /** Called before anything is spent. `run` counts today's runs, this one included. */
  announce?(call: { model: string; prompt: string; run: number }): void;
}

/** With `nothing` to read, or when the day is `capped`, no call was made. */
export interface Report {
  outcome: "nothing" | "capped" | "failed" | "answered";
  /** Which of today's runs it was, or 0. */
  run: number;
  costUsd: number;
  failure: Failure | null;
  verdicts: IntentResult[];
}

export const NO_CALL: Report = { outcome: "nothing", run: 0, costUsd: 0, failure: null, verdicts: [] };

/** Asks for proposals, if the daily cap allows. The report has no verdicts yet. */
export async function askForIntents(job: Job, prompt: string): Promise<{ report: Report; intents: Intent[] }> {
  const spender = await job.spender();
  if (spender.isSpent()) return { report: { ...NO_CALL, outcome: "capped" }, intents: [] };
  // Before one of the day's runs is taken, since it may refuse.
  await spender.announce();
  const { model } = spender;
  const run = takeRun(job.dailyCap);
  if (run === null) return { report: { ...NO_CALL, outcome: "capped" }, intents: [] };
  job.announce?.({ model, prompt, run });
  const request = { prompt, model, schema: INTENTS_JSON_SCHEMA, timeoutSeconds: TIMEOUT_SECONDS };
  const { text, costUsd, failure } = await spender.ask(request);
  const report: Report = { outcome: "failed", run, costUsd, failure, verdicts: [] };
  if (failure) return { report, intents: [] };
  const answer = orRefusal(() => validateJson(IntentsSchema, text, "the model's answer"));
  if (answer instanceof Refusal) return { report: { ...report, failure: { reason: answer.message } }, intents: [] };
  return { report: { ...report, outcome: "answered" }, intents: answer.intents };
}

/**
 * Takes one of today's runs, which all projects and sessions share, and returns its number. Null when none is left.
 * A run is counted before it starts, so one that fails or is killed counts too.
 */
function takeRun(cap: number): number | null {
  const folder = ensureStateDir("skills", "runs");
  const today = join(folder, localDate());
  return withLock(folder, () => {
    if (total(today) >= cap) return null;
    raise(today);
    return total(today);
  });
}
