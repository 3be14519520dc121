// All that the rest of trimwrit knows of an agent client. Each has one folder here, and one line in registry.ts.
import type { Runner } from "./client.ts";
import type { HookProtocol } from "./event.ts";
import type { HostChecks } from "./harness/faults.ts";
import type { Harness, HarnessOptions, Head } from "./harness/piece.ts";
import type { Installer, Scope } from "./settings.ts";
import type { ToolCall } from "./tool_call.ts";
import type { TranscriptFormat, TranscriptLines } from "./transcript/format.ts";

export type HostName = "claude" | "codex" | "gemini";

export interface Loading {
  /** What loads in this folder. Nothing is written. Looking for the files of `subfolders` starts git. */
  harnessAt(projectDir: string, options?: HarnessOptions): Harness;
  /** The file that holds a project's rules. That is `wished`, if the host would load such a new file in its place. */
  mainRuleFile(projectDir: string, wished?: string): string;
  /** Reads text with LF line ends. */
  readHead(text: string): Head;
  /** The part of a rule file that the model is sent, and the paths that it imports. */
  readInstructions(text: string): { visible: string; imports: string[] };
}

/** The host's tools, by its own names. */
export interface Tools {
  /** Never throws, since a transcript also holds calls that were invalid. */
  call(name: string, input: Record<string, unknown>): ToolCall;
  /** A call with `text` in `field`, or in the tool's usual one. With no tool, one that writes the file at `text`. */
  sample(tool: string | null, field: string, text: string): ToolCall;
  /** Today's name of a tool that was renamed. */
  currentName(tool: string): string;
  /** The subagent that starts when a call names none. */
  defaultAgent: string;
  /** Examples for a message, of the models that a subagent can be given. */
  subagentModels?: string;
  /** Those that all coding is made of. */
  everyday: readonly string[];
  /** Those with which the agent keeps its own books. */
  housekeeping: readonly string[];
  /** Those that run no program and stay in their folder. Any other, known to us or not, needs trust. */
  confined: readonly string[];
}

export interface Names {
  /** Why no call would have this tool and field, as whole sentences, or null. */
  whyNoCallHas(tool: string, field: string): string | null;
  /** Whether `/name` is the host's own. */
  isBuiltInCommand(name: string): boolean;
}

/** What `doctor` needs in order to try a hook in a scratch folder. */
export interface Samples {
  /** For an event by the host's own name, enough that each gate gets one. `wanted` has the tools or causes of each. */
  payloads(event: string, wanted: readonly string[][], cwd: string): string[];
  /** What the host would set, with its own folder inside `scratch`. */
  variables(scratch: string, cwd: string): Record<string, string>;
  /** What an answer tells the user. Throws when the host could not read it. */
  noticeIn(stdout: string): string;
}

/** What a host loads only when it is first asked for. */
export interface Parts {
  installer: Installer;
  samples: Samples;
  names: Names;
  runner: Runner;
  loading: Loading;
  checks: HostChecks;
  transcriptLines: TranscriptLines;
  transcripts: TranscriptFormat;
}

export type PartName = keyof Parts;
type PartLoaders = { [Name in PartName]: () => Promise<Parts[Name]> };

/** What every hook call needs is at hand. An optional member is one that some host has no use for. */
export interface Host extends PartLoaders {
  /** As `--host` takes it, and as records store it. It is also the name of its program. */
  name: HostName;
  /** For messages, such as `Claude Code`. */
  title: string;
  /** Paths that show it to be in use, from a project's folder and from `userDir`. None is another tool's too, or ours. */
  signs: { project: readonly string[]; user: readonly string[] };
  /** Where its hooks can be installed. */
  scopes: readonly Scope[];
  hooks: HookProtocol;
  tools: Tools;
  /** From the top of a project: the host's own folder, that of skills, and that of rules for some paths. */
  projectFolder: string;
  skillsFolder: string;
  rulesFolder?: string;
  /** Set when HTML comments in a rule file reach the model. */
  sendsComments?: true;
  /** The folder of the user's own harness and login. It may not exist. */
  userDir(): string;
  /** Whether this process was started from the agent's own shell, or by a hook, and not by a person. */
  startedUs(): boolean;
  /** The session whose shell started this process. */
  callingSession(): string | undefined;
  /** The folder of the plugin whose hook started this process. */
  callingPlugin?(): string | undefined;
  /** The variable that moves `userDir`. It may name the folder above it. */
  userDirVariable: string;
  /** Those with which a user keeps it from reporting home. They hold no secret. */
  privacyVariables: readonly string[];
  isLoginVariable(name: string): boolean;
  /** In `userDir`, the folder that holds its transcripts. */
  transcriptsFolder: string;
  /** The base names of the files that hold its hooks. */
  settingsNames: readonly string[];
  /** The subcommand by which this program and these operands would switch off our hooks, if they would. */
  switchingOff?(program: string, operands: string): string | undefined;
  /** For a hook that names no host: the host that sent this payload, when it is not this one. */
  otherSender?(payload: string): HostName | undefined;
  /** A prompt without what an editor or the host put around it. Null when it holds no words of the user's. */
  typedWords?(prompt: string): Promise<string | null>;
}
