import { join } from "@std/path";
import { orRefusal, Refusal } from "../../base/errors.ts";
import { localDate } from "../../base/time.ts";
import type { Failure } from "../../host/client.ts";
import type { Spender } from "../../host/spender.ts";
import { checkWritable, writeJson } from "../../base/store/files.ts";
import { newUid } from "../../base/store/jsonl.ts";
import { stateDir } from "../../base/store/paths.ts";
import { alone } from "../../base/store/command_lock.ts";
import { type CandidateFile, parseCandidates } from "../ingest/candidate.ts";
import { ingest, type Ingested, type IngestOptions } from "../ingest/ingest.ts";
import { markDistilled } from "../remarks.ts";
import { ANSWER_SCHEMA } from "./instructions.ts";
import { distillPrompt, type Plan, planDistill } from "./material.ts";

const CALL_SECONDS = 300;

interface DistillOptions extends IngestOptions {
  maxCalls: number;
  /** Writes the candidates to this file and does not ingest them. Their remarks stay pending until it is ingested. */
  out?: string;
  /** Called once, before the first call. */
  onPlan?: (plan: Plan) => void;
  /** Called as each call ends. */
  onCall?: (failure: Failure | null) => void;
}

export interface Distilled {
  calls: number;
  costUsd: number;
  /** Remarks that the model answered for, and those that are left for another time. */
  read: number;
  left: number;
  /** Remarks that were dropped because their transcript is gone. */
  expired: number;
  /** Holds the candidates, so that what was paid for is kept. Null when no call was answered. */
  file: string | null;
  candidates: number;
  results: Ingested[];
  /** Why calls gave no answer. The remarks of those stay pending. */
  failures: string[];
  /** What stopped it early. */
  outage: Failure | null;
}

/** Asks the model for the rules behind pending remarks. Each answer is saved and ingested before the next call. */
export function distill(options: DistillOptions, spender: Spender, signal: AbortSignal): Promise<Distilled> {
  const busy = "another trimwrit is distilling, and this one would pay for the same remarks";
  return alone({ key: "distill", busy }, () => distillPending(options, spender, signal));
}

async function distillPending(options: DistillOptions, spender: Spender, signal: AbortSignal): Promise<Distilled> {
  const plan = planDistill(options.maxCalls, options.damage);
  options.onPlan?.(plan);
  if (options.out === undefined) markDistilled(plan.expired);
  const path = options.out ?? join(stateDir(), "candidates", `${localDate()}-${newUid()}.json`);
  const saved: CandidateFile = { candidates: [], read: [] };
  const report: Distilled = {
    ...{ calls: 0, costUsd: 0, read: 0, left: plan.usable, expired: plan.expired.length },
    ...{ file: null, candidates: 0, results: [], failures: [], outage: null },
  };
  if (plan.bundles.length > 0) checkWritable(path);
  for (const bundle of plan.bundles) {
    if (spender.isSpent()) break;
    const prompt = distillPrompt([bundle], options.root);
    const request = { prompt, model: spender.model, timeoutSeconds: CALL_SECONDS, schema: ANSWER_SCHEMA };
    const { costUsd, text, failure } = await spender.ask(request);
    options.onCall?.(failure);
    report.calls++;
    report.costUsd += costUsd;
    if (failure?.outage) return { ...report, outage: failure };
    const answer = failure ? new Refusal(failure.reason) : orRefusal(() => parseCandidates(text, "the model's answer"));
    if (answer instanceof Refusal) {
      report.failures.push(answer.message);
      continue;
    }
    const { candidates } = answer;
    const read = bundle.map(({ id }) => id);
    saved.candidates.push(...candidates);
    saved.read.push(...read);
    writeJson(path, saved);
    report.file = path;
    report.candidates += candidates.length;
    report.read += read.length;
    report.left -= read.length;
    if (options.out === undefined) report.results.push(...await ingest({ candidates, read }, options, signal));
  }
  return report;
}
