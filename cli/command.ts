import type { Client } from "../core/host/client.ts";
import { HOST_NAMES } from "../core/host/registry.ts";
import type { Root } from "../core/base/store/root.ts";

/** Exit codes, the same for every command. */
export const EXIT = { done: 0, finding: 1, refused: 2, overBudget: 3, unmeasured: 4, bug: 70 } as const;

interface ValueTypes {
  switch: boolean;
  text: string;
  /** Repeatable: `--forbid A --forbid B`. */
  texts: string[];
  /** Takes every word up to the next flag: `--roots A B`. */
  words: string[];
  /** The value may be left out, which gives "". */
  optional: string;
  integer: number;
  number: number;
}

/** A flag as data, from which parsing, help and `docs/reference/commands.md` come. */
export interface Flag {
  type: keyof ValueTypes;
  help: string;
  /** The value's name in help, such as `FILE`. */
  value?: string;
  default?: string | number;
  required?: true;
  choices?: readonly string[];
  min?: number;
  max?: number;
}

export type Flags = Record<string, Flag>;

type AlwaysSet = { type: "switch" | "texts" | "words" } | { default: unknown } | { required: true };
type ValueOf<F extends Flag> = F extends { choices: readonly (infer Choice)[] } ? Choice : ValueTypes[F["type"]];
export type FlagValues<F extends Flags> = {
  [K in keyof F]: ValueOf<F[K]> | (F[K] extends AlwaysSet ? never : undefined);
};

/** What a command is given. */
export interface Invocation<F extends Flags = Flags> {
  args: string[];
  flags: FlagValues<F>;
  /** The flags that were typed, as opposed to defaulted. */
  given: ReadonlySet<string>;
  root: Root;
  /** Stands in for `claude`. Only the demo gives one. */
  client?: Client;
  /** The command table, which a command cannot import, since the table imports it. */
  commands?: readonly Entry[];
}

export interface Entry {
  /** One word, or two for a command of a family such as `rule pin`. */
  name: string;
  /** The heading that help lists it under. An internal command has none. */
  group?: string;
  summary: string;
  load(): Promise<{ default: Command }>;
}

export interface Command<F extends Flags = Flags> {
  /** Positional words as help shows them: `ID`, `[ID]`, `NAME...` or `[FILE...]`. */
  args?: readonly string[];
  /** What help says under the summary. */
  details?: string;
  flags: F;
  example: string;
  /** Returns the exit code, or nothing for 0. Throws `Refusal` for what the user can put right. */
  run(invocation: Invocation<F>): number | void | Promise<number | void>;
}

/** Gives `run` the exact types of its flags. */
export function defineCommand<const F extends Flags>(command: Command<F>): Command {
  return command as unknown as Command;
}

export const JSON_FLAG = { type: "switch", help: "Print JSON" } as const;

/** For a command's flag `host`. When it is given, that host is current while the command runs. */
export const HOST_FLAG = { type: "text", choices: HOST_NAMES, help: "The agent client" } as const;

/** The same, for a command that otherwise covers every host in use. */
export const HOSTS_FLAG = { ...HOST_FLAG, help: "Only this agent client (default: each one in use)" } as const;

/** Accepted by every command, before or after its name. */
export const GLOBAL_FLAGS = {
  root: { type: "text", value: "DIR", default: ".", help: "The folder that holds the ledger and the rule files" },
  evals: { type: "text", value: "DIR", default: "evals", help: "The folder of cases, under the root" },
  help: { type: "switch", help: "Show help" },
} as const satisfies Flags;

/** Accepted before a command is named. */
export const LEADING_FLAGS = {
  ...GLOBAL_FLAGS,
  all: { type: "switch", help: "With help, list every command" },
  version: { type: "switch", help: "Show the version" },
} as const;
