// Where a run takes place, and what it is given there.
import type { RunRequest, RunResult, Stage, Target } from "../host/client.ts";
import type { Calls } from "../host/spender.ts";

export interface RemovedRule {
  /** Of its file in the checkout. */
  path: string;
  text: string;
}

/** A set of removed rules, and the files that this leaves. */
export interface Variant {
  /** No other rule file may give these away. */
  removed?: readonly RemovedRule[];
  /** Rule files by their path in the checkout, with their text in this run. Others are as on disk. */
  files: readonly Target[];
  /** The same, laid out for a folder that holds nothing else. */
  stage(): Stage;
}

/** What a run has unless its case asks for more. */
export const BARE = { tools: [], plugins: [], sandboxNote: false, isolated: true };

/** What a case or a task asks of the model, and on which files. */
export type Request =
  & Variant
  & Pick<RunRequest, "prompt" | "model" | "maxTurns" | "timeoutSeconds" | "settled">
  & Partial<Pick<RunRequest, keyof typeof BARE>>;

/** It sets out the variant's files, and can pay only through `calls`. */
export interface Place {
  run(run: Request, calls: Pick<Calls, "run">): Promise<RunResult>;
}

/** A folder that holds the rule files and nothing else. */
export const SCRATCH_FOLDER: Place = {
  run: ({ stage, files: _files, removed: _removed, ...request }, calls) =>
    calls.run({ ...BARE, ...request, stage: stage() }),
};

/** For a run that cannot take place. It costs nothing, and is unmeasured. */
export function nowhere(reason: string): Place {
  const answer = { text: "", toolCalls: [], created: new Map() };
  return { run: () => Promise.resolve({ answer, failure: { reason }, costUsd: 0, modelUsage: {} }) };
}
