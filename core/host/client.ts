import type { Trustable } from "../base/trust.ts";
import type { ToolCall } from "./tool_call.ts";

/** One file of a scratch folder. */
export interface SeedFile {
  /** Relative, with forward slashes. */
  path: string;
  text: string;
  executable?: boolean;
}

/** A file under test, with its text in one arm. Null means that the arm lacks it. */
export interface Target {
  /** Absolute. */
  path: string;
  text: string | null;
}

/** Tells the imports that a teammate lacks. */
export interface Personal {
  isPersonal(path: string): boolean;
  /** The imports that are themselves under test, as they are written. These are followed all the same. */
  tested: readonly string[];
}

/** Rules that reach the model through the `context` gate. */
export interface Retrieval {
  /** The text of a ledger that holds them. */
  ledger: string;
  /** Those that a run must be shown, or it says nothing. */
  expected: { id: string; uid: string }[];
}

/** The name of the staged gate among a stage's programs. It is this very program, and needs no trust. */
export const OWN_GATE = "\0context gate";

/** A harness laid out for one arm: what to write in the scratch folder so that the client loads it. */
export interface Stage {
  files: SeedFile[];
  /** Identifies everything that is seeded. */
  hash: string;
  /** Identifies what can reach the model. Two arms that share it differ only in comments or the like: no measurement. */
  visibleHash: string;
  /** The seeded content that can run a program, by the path of its source. It needs the user's trust. */
  programs: SeedFile[];
  /** The tools that the harness needs in order to load. The same in every arm. */
  tools: string[];
  /** What a run must show to count. */
  arrivals: Arrival[];
  /** How many imports were left out for being personal. */
  withheld?: number;
}

/** The evidence that one file reached the model. `source` names the user's file. */
export type Arrival =
  | { kind: "instructions"; source: string; path: string }
  | { kind: "skill"; source: string; name: string; hasBody: boolean }
  | { kind: "hook"; source: string; events: string[] };

/** A call in the host's own terms. */
export interface RawToolCall {
  name: string;
  input: unknown;
}

/** In `no-shell`, commands are recorded and never run. Runs of the two modes are never pooled. */
export type WorkspaceMode = "sandboxed" | "no-shell";

/** A tool call that the model made or tried. Its paths are relative to the project's folder when they lie in the copy. */
export interface Action {
  call: ToolCall;
  /** The client did not carry it out. A command that ran, and that the sandbox then hindered, is not refused. */
  refused: boolean;
  /** An estimate of the size of what the tool gave back, once it has. */
  resultTokens?: number;
}

/** How a run changed one file, committed or not. A binary file has no lines. */
export interface ChangedFile {
  /** Relative to the project's folder, with forward slashes. */
  path: string;
  status: "added" | "changed" | "deleted";
  added: string[];
  removed: string[];
}

/** What a run did in a copy of the repository. */
export interface Work {
  mode: WorkspaceMode;
  /** In order. */
  actions: Action[];
  /** By path. Files that git ignores are left out. */
  changes: ChangedFile[];
  /** The whole message of each new commit, oldest first. */
  commits: string[];
  /** The rule files that reached the model, named as `changes` are. A subfolder's does only once a file there is read. */
  loaded?: string[];
  /** Over all requests: those read, cached or not, and those written. */
  tokens: number;
  /** `settled` ended it: the last action was not carried out, and there is no final text. */
  endedEarly: boolean;
}

/** Asked before each tool call is carried out, with that call last. True ends the run there. */
export type Settled = (actions: readonly Action[]) => boolean | Promise<boolean>;

/** A copy of a repository, as a client needs to know it in order to confine a run. All paths are absolute. */
export interface Copy {
  mode: WorkspaceMode;
  /** The top of the copy. With `temp`, it is all that a run may write. */
  top: string;
  /** The project's folder in it, where the run starts. */
  cwd: string;
  temp: string;
  /** For the client's own files. It is hidden from the run, and is the same in every run here. */
  own: string;
  /** Folders that a run must not read, and those inside them that it may. */
  hidden: string[];
  readable: string[];
  /** Variables for its commands. */
  env: Record<string, string>;
}

/**
 * Free. Tries the sandbox in this copy. Null when it holds, or else the cause and its cure. A host that cannot work with
 * no shell refuses instead.
 */
export type Preflight = (copy: Copy, signal: AbortSignal) => Promise<string | null>;

/** What a copy must know of the host's files. The patterns are for paths from its top. */
export interface CopyFiles {
  rules: RegExp;
  /** Those that could widen what a run may do. */
  settings: RegExp;
  /** The names at which the sandbox mounts something. Unless git ignores them, `git add -A` fails. */
  placeholders: string[];
}

/** What a run left behind, which is all that graders see. */
export interface Answer {
  text: string;
  toolCalls: RawToolCall[];
  /** The files that the run created, by relative path. */
  created: Map<string, string>;
  /** Set for a run in a copy of the repository. */
  work?: Work;
}

/** Why a call gave no answer. */
export interface Failure {
  /** One line, such as `timed out after 300s`. */
  reason: string;
  /** Set when the fault is not this call's, so that every other call would fail too. */
  outage?: "login" | "usage limit" | "overage" | "billing" | "account" | "server" | "model" | "client";
  /** When a usage limit ends. */
  resetsAt?: Date;
  /** Set, beside the outage `usage limit`, for a per-minute limit: wait this long, and make the same call again. */
  retryAfterSeconds?: number;
}

/** What a host reports of a call, and so what its cap is in. */
export type SpendingUnit = "dollars" | "tokens";

/** What every model call reports, answered or not. */
export interface Spend {
  /** 0 from a host that reports tokens. */
  costUsd: number;
  /** From such a host: those read, cached or not, and those written. */
  tokens?: number;
  /** The client's `modelUsage`, keyed by the ids of the models that answered. */
  modelUsage: Record<string, unknown>;
  /** Set when the call was cut short. `costUsd` then covers its finished turns at most, so the true cost is higher. */
  costIncomplete?: true;
}

/** Who pays for the calls. It holds no secret, so it may be printed. */
export interface Payer {
  /** Such as `the subscription of ada@example.com`, or `the API key in ANTHROPIC_API_KEY`. */
  account: string;
  /** Such as `Anthropic`, `Amazon Bedrock`, or `the gateway llm.example.com`. */
  provider: string;
}

export interface RunRequest {
  prompt: string;
  model: string;
  maxTurns: number;
  timeoutSeconds: number;
  /** The case's `allowed_tools`. */
  tools: string[];
  /** Plugin folders, absolute. */
  plugins: string[];
  stage: Stage;
  /** Tells the model that this is a replay with no repository or network. */
  sandboxNote: boolean;
  /** False lets the user's own harness and the default tools in. */
  isolated: boolean;
  /**
   * Runs there, confined, with the host's everyday tools, in place of a scratch folder. The copy holds the rule files
   * already. The client gives `work` with no `changes` and no `commits`, which the copy's owner reads.
   */
  copy?: Copy;
  /** Only with `copy`. */
  settled?: Settled;
  /** Puts the copy back as it was, before the same call is made again. */
  beforeRetry?(): Promise<void>;
}

/** With a failure the run is unmeasured, and the answer is whatever was seen before it. */
export interface RunResult extends Spend {
  answer: Answer;
  failure: Failure | null;
}

export interface AskRequest {
  prompt: string;
  model: string;
  timeoutSeconds: number;
  /** A JSON Schema. With one, `text` is the JSON of the structured answer. */
  schema?: object;
  /** The client stops after a turn that takes the cost past this. */
  maxUsd?: number;
}

export interface AskResult extends Spend {
  text: string;
  failure: Failure | null;
}

/** The one way to call the model. Both methods reject with the signal's reason when aborted, having cleaned up. */
export interface Client {
  /** Free. Refuses a login that is waiting for trust. A scripted client has no payer. */
  payer?(signal: AbortSignal): Promise<Payer>;
  /** Replays a prompt in a fresh scratch folder that holds the stage. */
  run(request: RunRequest, signal: AbortSignal): Promise<RunResult>;
  preflight?: Preflight;
  /** Asks one question with no harness and no tools. */
  ask(request: AskRequest, signal: AbortSignal): Promise<AskResult>;
}

/** How one host is run with no interface. `program` starts it, and `rootDir` is the project whose login is used. */
export interface Runner {
  clientFor(program: string, rootDir: string): Client;
  /** Lays out one arm. Call it once per arm with the same paths. Refuses a target that nothing could load. */
  stageHarness(rootDir: string, files: readonly Target[], retrieval?: Retrieval, personal?: Personal): Stage;
  /** The full id of the model that the user's own client would use. It makes no model call. */
  defaultModel(program: string, rootDir: string, signal: AbortSignal, mayGuess?: boolean): Promise<string>;
  /** Refuses anything but a full model id. `flag` names where the id came from. */
  checkModel(id: string, flag: string): void;
  /** The model of llm graders: the one asked for or, in place of the default, what the user has mapped that to. */
  judgeModelIn(rootDir: string, asked: string): string;
  defaultJudgeModel(): string;
  copyFiles(): CopyFiles;
  spendingUnit(): SpendingUnit;
  /** What the project's settings would run or redirect in order to log in. */
  loginTrustables(rootDir: string): Trustable[];
}
