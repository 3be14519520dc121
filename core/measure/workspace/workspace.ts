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
}

/** Where the copy says the same as a rule. */
export interface Twin {
  /** Relative to the project's folder, or `commit message`. */
  path: string;
  line: number;
}

/** Open one for a command, and close it in a `finally`. */
export interface Workspace {
  /** It belongs in the key of every run made here. */
  readonly mode: WorkspaceMode;
  /** For the user, when the mode is `no-shell`: the cause and its cure. */
  readonly notice: string | null;
  /** One run, whose answer has `work`. Several may be under way at once: each gets a copy of its own. */
  run(run: WorkspaceRun, calls: Pick<Calls, "run">): Promise<RunResult>;
  /** Where a run could read these words outside the rule files. Letter case, spacing and punctuation are ignored. */
  search(words: string): Twin[];
  /** Removes every copy. */
  close(): void;
}
