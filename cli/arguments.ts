// Why not `parseArgs` of `@std/cli`: it reads a value that starts with a hyphen (a rule that is a list item, a pattern
// such as --force) as more flags, and has no unambiguous prefixes and no lists of words. Users' commands rely on all
// three. Nor does it check choices, ranges or required flags, which is the other half of this file. The rest of
// that package does not serve either: its npm build has no spinner, no prompt but for a secret, and a `unicodeWidth`
// that cannot load, since its table is missing. So `table.ts` uses `string-width`.
import { Refusal } from "../core/base/errors.ts";
import { didYouMean } from "../core/base/nearest.ts";
import {
  type Command,
  EXIT,
  type Flag,
  type Flags,
  type FlagValues,
  GLOBAL_FLAGS,
  HOST_FLAG,
  type Invocation,
} from "./command.ts";
import { hostNamed, withHost } from "../core/host/registry.ts";
import { openRoot } from "../core/base/store/root.ts";

export interface Parsed {
  args: string[];
  /** Each typed flag's values, in order. */
  typed: Map<string, string[]>;
}

function looksLikeFlag(word: string): boolean {
  return /^--?[A-Za-z][\w-]*(=|$)/.test(word);
}

function findFlag(word: string, flags: Flags): [string, Flag] {
  const typed = word === "-h" ? "--help" : word;
  const all = Object.entries(flags);
  const exact = all.find(([name]) => `--${name}` === typed);
  const matches = exact ? [exact] : all.filter(([name]) => `--${name}`.startsWith(typed));
  if (matches.length > 1) {
    throw new Refusal(`${word} could be ${matches.map(([name]) => `--${name}`).join(" or ")}. Type more of it.`);
  }
  if (matches[0]) return matches[0];
  throw new Refusal(`unknown flag ${word}.${didYouMean(word, all.map(([name]) => `--${name}`))}`);
}

function isOwnFlag(word: string, flags: Flags): boolean {
  return word.startsWith("--") && Object.hasOwn(flags, word.slice(2).split("=", 1)[0]!);
}

function takeValues(name: string, flags: Flags, rest: string[]): string[] {
  const { type } = flags[name]!;
  const nextIsValue = (): boolean => rest[0] !== undefined && rest[0] !== "--" && !looksLikeFlag(rest[0]);
  if (type === "switch") return [];
  if (type === "optional") return [nextIsValue() ? rest.shift()! : ""];
  const values: string[] = [];
  if (type === "words") {
    while (nextIsValue()) values.push(rest.shift()!);
  } else if (rest[0] !== undefined && !isOwnFlag(rest[0], flags)) {
    values.push(rest.shift()!);
  }
  if (values.length === 0) throw new Refusal(`--${name} needs a value. For one like a flag, write --${name}=VALUE.`);
  return values;
}

/** Sorts words into flags and positionals. With `untilArgument`, everything from the first positional on is left. */
export function parseWords(words: readonly string[], flags: Flags, untilArgument: boolean = false): Parsed {
  const parsed: Parsed = { args: [], typed: new Map() };
  const rest = [...words];
  for (let word; (word = rest.shift()) !== undefined;) {
    if (word === "--") parsed.args.push(...rest.splice(0));
    else if (!looksLikeFlag(word)) parsed.args.push(word, ...(untilArgument ? rest.splice(0) : []));
    else {
      const equals = word.indexOf("=");
      const [name, flag] = findFlag(equals === -1 ? word : word.slice(0, equals), flags);
      if (equals !== -1 && flag.type === "switch") throw new Refusal(`--${name} takes no value.`);
      const values = equals === -1 ? takeValues(name, flags, rest) : [word.slice(equals + 1)];
      parsed.typed.set(name, [...parsed.typed.get(name) ?? [], ...values]);
    }
  }
  return parsed;
}

function toNumber(name: string, flag: Flag, text: string): number {
  const value = text.trim() === "" ? NaN : Number(text);
  const { min = -Infinity, max = Infinity } = flag;
  const wellFormed = flag.type === "integer" ? Number.isSafeInteger(value) : Number.isFinite(value);
  if (wellFormed && value >= min && value <= max) return value;
  const range = max < Infinity ? ` from ${min} to ${max}` : min > -Infinity ? ` of at least ${min}` : "";
  throw new Refusal(`--${name} must be a ${flag.type === "integer" ? "whole " : ""}number${range}, not "${text}".`);
}

function toValue(name: string, flag: Flag, values: string[] | undefined): unknown {
  if (flag.type === "switch") return values !== undefined;
  if (flag.required && values === undefined) throw new Refusal(`--${name} is required: ${flag.help}.`);
  if (flag.type === "texts" || flag.type === "words") return values ?? [];
  const text = values?.at(-1);
  if (text === undefined) return flag.default;
  if (flag.choices && !flag.choices.includes(text)) {
    throw new Refusal(`--${name} must be ${flag.choices.join(" or ")}, not "${text}".`);
  }
  return flag.type === "integer" || flag.type === "number" ? toNumber(name, flag, text) : text;
}

/** Checks and converts what was typed, and fills in defaults. */
export function flagValues<F extends Flags>(flags: F, typed: Parsed["typed"]): FlagValues<F> {
  const entries = Object.entries(flags).map(([name, flag]) => [name, toValue(name, flag, typed.get(name))]);
  return Object.fromEntries(entries) as FlagValues<F>;
}

/** Refuses too few or too many positional words, and an empty path. */
export function checkArguments(command: string, expected: readonly string[], args: readonly string[]): void {
  const usage = `Usage: ${["trimwrit", command, ...expected].join(" ")}`;
  const missing = expected.filter((name) => !name.startsWith("["))[args.length];
  if (missing) throw new Refusal(`${missing} is missing. ${usage}`);
  // An unset shell variable gives an empty path, which would mean the whole folder.
  const blank = expected.find((name, at) => /FILE|PATH/.test(name) && args[at] === "");
  if (blank) throw new Refusal(`${blank} is empty. ${usage}`);
  const extra = args[expected.length];
  if (extra !== undefined && !expected.at(-1)?.includes("...")) {
    throw new Refusal(`unexpected "${extra}" (quote text that has spaces). ${usage}`);
  }
}

/** Checks the typed words against the command, runs it, and returns its exit code. */
export async function invoke(
  name: string,
  command: Command,
  { args, typed }: Parsed,
  extras: Pick<Invocation, "client" | "commands">,
): Promise<number> {
  checkArguments(name, command.args ?? [], args);
  const { root, evals } = flagValues(GLOBAL_FLAGS, typed);
  const flags = flagValues(command.flags, typed);
  const { host } = flagValues({ host: HOST_FLAG }, typed);
  const run = (): ReturnType<Command["run"]> =>
    command.run({ args, flags, given: new Set(typed.keys()), root: openRoot(root, evals), ...extras });
  return await (host ? withHost(await hostNamed(host), run) : run()) ?? EXIT.done;
}
