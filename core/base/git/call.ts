import { resolve } from "@std/path";
import { knownWord, type ShellCommand, type Word } from "../shell/analysis.ts";
import { type Options, readOptions } from "../shell/options.ts";
import { resolvedPath } from "./checkout.ts";
import { optionsOf } from "./verbs.ts";

/** Where a git call acts. Paths are absolute. */
export interface GitPlace {
  /** The directory after every `-C`. */
  dir: string;
  /** From `--git-dir` or `GIT_DIR`. */
  gitDir: string | null;
  /** From `--work-tree` or `GIT_WORK_TREE`. */
  workTree: string | null;
}

/** A shell command read as a call of git, with its subcommand's options. `withGitAliases` expands aliases beforehand. */
export interface GitCall extends Options {
  /** The subcommand. "" when there is none or it is not known, and `help` for `git --help X`. */
  verb: string;
  /** The words before the subcommand. */
  globals: Word[];
  /** The words after it. */
  args: Word[];
  /** Each place that it may act in. Null stands for one that cannot be worked out. */
  places: (GitPlace | null)[];
  /** What `-c`, `--config-env` and `GIT_CONFIG_COUNT` set, by lower-case key. */
  config: Map<string, Word>;
  source: string;
}

export const HEAD: Word = knownWord("HEAD");

const GLOBALS = "-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source";

/** `$GIT` and `$(which git)`: a program that is not known, but says what it is. */
const NAMES_GIT = /^"?\$(?:\{?GIT(?:_BIN|_CMD|_EXE)?\b|\((?:which|command -v) git\))/;

/** The git call that a command is, or null for another program. It touches no repository. */
export function readGitCall(command: ShellCommand): GitCall | null {
  const { program, env, source } = command;
  if (program !== "git" && !program.startsWith("git-") && (program !== "" || !NAMES_GIT.test(source))) return null;
  const words = program.startsWith("git-") ? [knownWord(program.slice(4)), ...command.args] : command.args;
  const read = readOptions(words, GLOBALS, { stopAtOperand: true });
  const [first, ...args] = read.operands;
  const gitDir = read.value("--git-dir") ?? env.get("GIT_DIR");
  const workTree = read.value("--work-tree") ?? env.get("GIT_WORK_TREE");
  const verb = read.has("-h", "--help", "-v", "--version") ? "help" : first?.known ? first.text : "";
  return {
    ...optionsOf(verb, args),
    verb,
    globals: words.slice(0, words.length - read.operands.length),
    args,
    places: command.dirs.map((dir) => placeOf(read.values("-C").reduce(pathFrom, dir), gitDir, workTree)),
    config: givenConfig(read.values("-c"), read.values("--config-env"), env),
    source,
  };
}

/** A call of which only the subcommand and its words are known, as from `looseCommands`. */
export function looseCall(verb: string, args: Word[], source: string): GitCall {
  return { ...optionsOf(verb, args), verb, globals: [], args, places: [null], config: new Map(), source };
}

/** The directories that a command acts in: for git, those after every `-C`. */
export function dirsOf(command: ShellCommand, call: GitCall | null): (string | null)[] {
  return call?.places.map((place) => place?.dir ?? null) ?? command.dirs;
}

/** The real paths that a word may name, seen from these directories. With no word, the directories themselves. */
export function pathsFrom(dirs: readonly (string | null)[], word: Word = knownWord(".")): string[] {
  return dirs.flatMap((dir) => pathFrom(dir, word) ?? []);
}

/** The real path that a word names, seen from `dir`. Null when either leaves it open. */
export function pathFrom(dir: string | null, { text, known }: Word): string | null {
  return known && (dir !== null || text.startsWith("/")) ? resolvedPath(resolve(dir ?? "/", text)) : null;
}

function placeOf(dir: string | null, gitDirWord?: Word, workTreeWord?: Word): GitPlace | null {
  const gitDir = gitDirWord && pathFrom(dir, gitDirWord);
  const workTree = workTreeWord && pathFrom(dir, workTreeWord);
  const start = dir ?? (gitDir && workTree);
  if (!start || gitDir === null || workTree === null) return null;
  return { dir: start, gitDir: gitDir ?? null, workTree: workTree ?? null };
}

function givenConfig(pairs: Word[], fromEnv: Word[], env: Map<string, Word>): Map<string, Word> {
  const config = new Map<string, Word>();
  const variable = (name: string): Word => env.get(name) ?? { text: `$${name}`, known: false };
  const keyOf = ({ text }: Word): string => text.split("=", 1)[0]!.toLowerCase();
  const valueOf = ({ text }: Word): string => text.includes("=") ? text.slice(text.indexOf("=") + 1) : "true";
  for (let at = 0; env.has(`GIT_CONFIG_KEY_${at}`); at++) {
    config.set(keyOf(variable(`GIT_CONFIG_KEY_${at}`)), variable(`GIT_CONFIG_VALUE_${at}`));
  }
  for (const pair of pairs) config.set(keyOf(pair), { ...pair, text: valueOf(pair) });
  for (const pair of fromEnv) config.set(keyOf(pair), variable(valueOf(pair)));
  return config;
}
