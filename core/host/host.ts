// All that the rest of trimwrit knows of an agent client. Each has one folder here, and one line in registry.ts.
import type { HookProtocol } from "./event.ts";
import type { HostChecks } from "./harness/faults.ts";
import type { Harness, HarnessOptions, Head } from "./harness/piece.ts";
import type { TranscriptFormat } from "./transcript/format.ts";

export interface Loading {
  /** What loads in this folder. Nothing is written. Looking for the files of `subfolders` starts git. */
  harnessAt(projectDir: string, options?: HarnessOptions): Harness;
  /** The file that holds a project's rules. */
  mainRuleFile(projectDir: string): string;
  /** Reads text with LF line ends. */
  readHead(text: string): Head;
  /** The part of a rule file that the model is sent, and the paths that it imports. */
  readInstructions(text: string): { visible: string; imports: string[] };
}

/** What every hook call needs is at hand. Each part behind a promise is loaded when it is first asked for. */
export interface Host {
  hooks: HookProtocol;
  /** The folder of the user's own harness and login. It may not exist. */
  userDir(): string;
  /** Whether this process was started from the agent's own shell, or by a hook, and not by a person. */
  startedUs(): boolean;
  loading(): Promise<Loading>;
  checks(): Promise<HostChecks>;
  transcripts(): Promise<TranscriptFormat>;
}
