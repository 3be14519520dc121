// A copy of the repository as the place of a run. open.ts makes one.
import type { Root } from "../../base/store/root.ts";
import type { Preflight, RunRequest, RunResult, Target, WorkspaceMode } from "../../host/client.ts";
import type { Calls } from "../../host/spender.ts";

export interface WorkspaceOptions {
  root: Root;
  /** The client, or its spender. With no preflight, the mode is `no-shell`. */
  client: { preflight?: Preflight };
  /**
   * The files under test, absolute. Every run has them, personal ones too, unless its `files` say otherwise. Those may
   * also name whatever the host loads, imports included.
   */
  ruleFiles: readonly string[];
  signal: AbortSignal;
}

export interface WorkspaceRun extends Pick<RunRequest, "prompt" | "model" | "maxTurns" | "timeoutSeconds" | "settled"> {
  /** The variant: rule files by their path in the checkout, with their text in this run. Others are as on disk. */
  files: readonly Target[];
  /** The rules that it lacks, which no other rule file may then give away. */
  removed?: readonly RemovedRule[];
}

export interface RemovedRule {
  /** Of its file in the checkout. */
  path: string;
  text: string;
}

/** Open one for a command, and close it in a `finally`. */
export interface Workspace {
  /** It belongs in the key of every run made here. */
  readonly mode: WorkspaceMode;
  /** For the user, when the mode is `no-shell`: the cause and its cure. */
  readonly notice: string | null;
  /** One run, whose answer has `work`. Several may be under way at once: each gets a copy of its own. */
  run(run: WorkspaceRun, calls: Pick<Calls, "run">): Promise<RunResult>;
  /** For each rule, a file that is no rule file and has its words, relative to the project's folder. Or null. */
  twinsOf(rules: readonly string[]): (string | null)[];
  /** Whether the run was sent this rule file. One that the session starts with always counts, even when it is empty. */
  reached(path: string, result: RunResult): boolean;
  /** Removes every copy. */
  close(): void;
}
