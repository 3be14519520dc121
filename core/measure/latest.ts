// `latest.json`: the newest summary of each case, which is what `prune` reads.
import { join } from "@std/path";
import * as v from "valibot";
import { Refusal } from "../base/errors.ts";
import { validateJson } from "../base/validate.ts";
import { readText, writeAtomic } from "../base/store/files.ts";
import { statOf } from "../base/store/paths.ts";
import type { Root } from "../base/store/root.ts";
import type { Conditions } from "./keys.ts";
import { PLAN_NAMES, VERDICTS } from "./plan.ts";
import { writingResults } from "./results_folder.ts";
import { ARM_COUNTS, ARM_TEXTS } from "./counts.ts";

const Mean = v.nullish(v.number(), null);

const StoredConditions = v.object({
  targets: v.array(v.string()),
  ablate: v.picklist(["file", "rule", "none"]),
  model: v.string(),
  judge_model: v.string(),
  threshold: v.number(),
  isolated: v.boolean(),
  sandbox_note: v.boolean(),
});
type StoredConditions = v.InferOutput<typeof StoredConditions>;

/** A summary with no `verdict` is of a fixed count of runs. One with no `keys` was written by 0.x. */
const Summary = v.looseObject({
  with: Mean,
  without: Mean,
  delta: Mean,
  verdict: v.optional(v.picklist(VERDICTS)),
  p_helps: Mean,
  p_equivalent: Mean,
  passes: v.optional(ARM_COUNTS),
  measured: v.optional(ARM_COUNTS),
  status: v.optional(v.string()),
  why: v.nullish(v.string(), null),
  rules_sha256: v.nullish(v.record(v.string(), v.string())),
  keys: v.optional(ARM_TEXTS),
  /** Stands for the other files that its runs had. Null for none. */
  company: v.nullish(v.string(), null),
  conditions: v.optional(StoredConditions),
  client_model: v.nullish(v.string(), null),
  plan: v.optional(v.picklist(PLAN_NAMES)),
  margin: v.optional(v.pipe(v.number(), v.gtValue(0), v.ltValue(1))),
  max_runs: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
  /** The cases whose runs count together with this one's, itself included. */
  pooled: v.optional(v.array(v.string())),
  /** When it was written. */
  at: v.optional(v.string(), ""),
});
export type Summary = v.InferOutput<typeof Summary>;

const Latest = v.pipe(
  v.custom<object>((value) => !Array.isArray(value), "expected an object with one summary per case"),
  v.record(v.string(), Summary),
);

export function storeConditions(conditions: Conditions, targets: readonly string[]): StoredConditions {
  const { ablate, model, judgeModel, threshold, isolated, sandboxNote } = conditions;
  return {
    targets: [...targets],
    ablate,
    model,
    judge_model: judgeModel,
    threshold,
    isolated,
    sandbox_note: sandboxNote,
  };
}

export function loadConditions(stored: StoredConditions): Conditions {
  return { ...stored, judgeModel: stored.judge_model, sandboxNote: stored.sandbox_note };
}

export function latestPath(root: Root): string {
  return join(root.results, "latest.json");
}

/** The summaries in a results file by case name, or null when there is no file. */
export function readSummaries(path: string): Map<string, Summary> | null {
  const text = readText(path);
  return text === null ? null : new Map(Object.entries(validateJson(Latest, text, path)));
}

/** The root's summaries. Null when the file is missing or damaged: either way, history can rebuild it. */
export function readLatest(root: Root): Map<string, Summary> | null {
  try {
    return readSummaries(latestPath(root));
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

export function isLatestDamaged(root: Root): boolean {
  return statOf(latestPath(root)) !== null && readLatest(root) === null;
}

/** Replaces these cases' summaries and keeps the others. A file that cannot be read is set aside, not overwritten. */
export function updateLatest(root: Root, summaries: readonly { name: string; summary: object }[]): void {
  if (summaries.length === 0) return;
  const path = latestPath(root);
  writingResults(root, () => {
    if (isLatestDamaged(root)) Deno.renameSync(path, `${path}.damaged`);
    const earlier: object = JSON.parse(readText(path) ?? "{}");
    const at = new Date().toISOString();
    const merged = {
      ...earlier,
      ...Object.fromEntries(summaries.map(({ name, summary }) => [name, { ...summary, at }])),
    };
    writeAtomic(path, `${JSON.stringify(merged, null, 2)}\n`);
  });
}
