// A command line as the client's permission rules see it. It looks less deep than a gate: not into `sh -c` or scripts.
import { basename, resolve } from "@std/path";
import { Refusal } from "../../../base/errors.ts";
import { analyseShell } from "../../../base/shell/analyse.ts";
import type { ShellAnalysis, ShellCommand } from "../../../base/shell/analysis.ts";
import { redirectText } from "../../../base/shell/redirects.ts";
import { type Command, forEachChild, parse, type SyntaxNode } from "../../../base/shell/syntax.ts";
import { literal } from "../../../base/shell/value.ts";
import { unwrap } from "../../../base/shell/wrappers.ts";
import { userPath } from "../../../base/store/paths.ts";

/** One simple command. */
export interface Part {
  /** As it is written, without redirects. */
  text: string;
  /** What an allow rule may match. */
  allowable: string[];
  /** What a deny or ask rule may match: also unquoted, expanded, and without wrappers, variables or a folder. */
  refusable: string[];
  /** The files that it is seen to read. */
  reads: string[];
  /** Those that it is seen to change. Null stands for a path that cannot be worked out. */
  writes: { path: string | null; byRedirect: boolean }[];
}

interface CommandLine {
  parts: Part[];
  /** Whether it has a syntax error or anything that the client cannot check, which no pattern allows. */
  opaque: boolean;
}

const MAX_LENGTH = 10_000;

const HARMLESS_WRAPPERS = new Set(["command", "nice", "nohup", "stdbuf", "time", "timeout"]);
const HARMLESS_VARIABLE = /^(?:NODE_ENV|NO_COLOR|FORCE_COLOR|LANG|LC_ALL|TZ|TERM|RUST_LOG|RUST_BACKTRACE)=/;
const READERS = new Set(
  "awk base64 cat cp cut diff file grep head jq ls md5sum nl od rg sed sort stat strings tac tail uniq wc".split(" "),
);
/** Their first operand is no file. */
const PATTERN_FIRST = new Set(["awk", "grep", "jq", "rg", "sed"]);
const FIND_ACTION = /^-(?:delete|exec|execdir|ok|okdir)$/;
/** The client does not look at what these run. */
const NOT_LOOKED_INTO = new Set(["bash", "dash", "eval", "find", "sh", "zsh"]);
const OPAQUE = new Set([
  "BraceExpansion",
  "BraceGroup",
  "CommandExpansion",
  "Function",
  "ProcessSubstitution",
  "Subshell",
]);

function isOpaque(node: SyntaxNode): boolean {
  switch (node.type) {
    case "SimpleExpansion":
    case "ParameterExpansion":
      return !/^\$\{?HOME\}?$/.test(node.text);
    case "Statement":
      return node.background === true;
    case "HereDoc":
      return !node.delimiter?.quoted;
    case "Command":
      return node.name?.text === "find" && node.args.some(({ text }) => FIND_ACTION.test(text));
    default:
      return OPAQUE.has(node.type);
  }
}

/** A glob counts as it is written, so `keys/*` is under `keys`. */
function filesRead({ program, args, dirs }: ShellCommand, cwd: string): string[] {
  if (!READERS.has(program)) return [];
  const operands = args.filter(({ text }) => !text.startsWith("-"))
    .slice(PATTERN_FIRST.has(program) ? 1 : 0, program === "cp" ? -1 : undefined);
  return operands.filter(({ known, text }) => known || !/[$`]/.test(text)).map(({ text }) =>
    resolve(dirs[0] ?? cwd, text)
  );
}

function withoutHarmlessWrappers(words: string[]): string[] {
  const [program = "", ...args] = words;
  const inner = HARMLESS_WRAPPERS.has(program) ? unwrap(program, args.map((arg) => literal(arg)), new Map()) : null;
  return inner ? withoutHarmlessWrappers(inner.words.map(({ text }) => text)) : words;
}

function partOf(node: Command, analysis: ShellAnalysis, cwd: string): Part {
  const all = [...node.prefix, ...node.name ? [node.name] : [], ...node.suffix];
  const source = all.map((item) => "text" in item ? item.text : redirectText(item)).join(" ");
  const variables = node.prefix.flatMap((item) => item.type === "Assignment" ? [item.text] : []);
  const words = [...node.name ? [node.name] : [], ...node.args].map(({ text }) => text);
  const text = [...variables, ...words].join(" ");
  const bare = withoutHarmlessWrappers(words);
  const own = (item: { source: string; script?: string }): boolean =>
    item.source === source && item.script === undefined && !NOT_LOOKED_INTO.has(basename(bare[0] ?? ""));
  const commands = analysis.commands.filter(own);
  const writes = analysis.writes.filter((write) => own(write) && !write.byGit);
  const redirects = node.redirects.flatMap((item) =>
    item.type === "Redirect" && item.target
      ? [{ operator: item.operator, text: item.target.text, value: item.target.value }]
      : []
  );
  const targets = redirects.flatMap(({ text, value }) => [text, value]);
  return {
    text,
    allowable: [text, ...variables.every((item) => HARMLESS_VARIABLE.test(item)) ? [bare.join(" ")] : []],
    refusable: [
      ...[words, bare].map((list) => list.join(" ")),
      ...commands.map(({ program, args }) => [program, ...args.map((arg) => arg.text)].join(" ")),
      text,
    ],
    reads: [
      ...commands.flatMap((command) => filesRead(command, cwd)),
      ...redirects.filter(({ operator }) => operator === "<").map(({ value }) =>
        userPath(commands[0]?.dirs[0] ?? cwd, value)
      ),
    ].filter((path) => !path.startsWith("/dev/")),
    writes: writes.map(({ path, written }) => ({ path, byRedirect: targets.includes(written) })),
  };
}

/** Splits a command line that starts in `cwd`. Nothing is run. */
export function readCommandLine(command: string, cwd: string): CommandLine {
  if (command.length > MAX_LENGTH) throw new Refusal(`the command is over ${MAX_LENGTH} characters. Ask about a part.`);
  const analysis = analyseShell(command, cwd);
  const line: CommandLine = { parts: [], opaque: analysis.unreadable !== null };
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Command") line.parts.push(partOf(node, analysis, cwd));
    line.opaque ||= isOpaque(node);
    forEachChild(node, visit);
  };
  try {
    visit(parse(command));
  } catch (error) {
    throw error instanceof RangeError ? new Refusal("the command is nested too deeply. Ask about a part.") : error;
  }
  return line;
}
