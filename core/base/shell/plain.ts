// Most commands are a few plain words, and loading the parser takes longer than all else that a hook does with them.
import { resolve } from "@std/path";
import { ifReachable } from "../errors.ts";
import { type Dialect, knownWord, type ShellAnalysis, type ShellCommand } from "./analysis.ts";
import { commandBehind } from "./behind.ts";
import { wordSet } from "../text.ts";

/** Programs that change nothing in the shell, write only where `mayWrite` says so, and run only a `commandBehind`. */
export const PLAIN_PROGRAMS: ReadonlySet<string> = wordSet(
  "git gh npm npx pnpm yarn make just cargo go mvn gradle dotnet swift bundle rake composer mix pip uv poetry " +
    "pytest ruff mypy tsc eslint prettier jest vitest docker kubectl terraform ls tree stat file du df ps which " +
    "grep rg head tail wc cut uniq diff mkdir sleep cat echo pwd true sort sed jq tr nl column comm cmp date uname " +
    "whoami pgrep lsof base64 md5sum sha256sum shasum brew nix mise golangci-lint shellcheck",
);

/** The analysis works out what these print, which matters before a pipe. */
const PRINTS_KNOWN = /^(?:cat|echo|pwd|true)\b|rev-parse|(?:^| )>/;
const LONGEST = 2000;

/** After any blanks: an operator, a redirect that writes no file, or a word with nothing to expand. */
const TOKEN =
  / *(?:(&&|\|\|?|;)|(2>&1|2?> ?\/dev\/null)(?![^ ;|&])|((?:[\w@%+=:,./-]|'[^'\n]*'|"(?:[^"$`\\\n]|\\[\w|.()[\]{}+*?/<>-])*")+)(?![^ ;|&]))/y;

interface Step {
  /** The operator before it. */
  after: string;
  words: string[];
  source: string[];
}

function stepsOf(line: string): Step[] | null {
  const steps: Step[] = [{ after: "", words: [], source: [] }];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < line.length;) {
    const [token, operator, redirect, word] = TOKEN.exec(line) ?? [];
    if (!token) return null;
    const step = steps.at(-1)!;
    if (operator) steps.push({ after: operator, words: [], source: [] });
    else step.source.push(word ?? redirect!.replace("> ", ">").replace(">/", "> /"));
    if (word) step.words.push(/["']/.test(word) ? word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2") : word);
  }
  return steps;
}

/** When in doubt, true. */
function mayWrite(program: string, args: readonly string[]): boolean {
  if (program === "git") return args.includes("rm") || args.includes("mv");
  if (program === "sort" || program === "jq") return args.some((arg) => /^-(?:-|\w*[io])/.test(arg));
  if (program !== "sed") return false;
  const [flag, script = "", ...files] = args;
  return flag !== "-n" || !/^\d+(?:,\d+)?p$/.test(script) || files.some((file) => file.startsWith("-"));
}

/** Where an opening `cd FOLDER` leads, when it is sure to succeed. */
function entered({ words, source }: Step, next: Step | undefined, cwd: string): string | null {
  const [, folder = ""] = words;
  if (source.length !== 2 || !/^[\w./]/.test(folder) || folder.includes("..") || next?.after[0] === "|") return null;
  return ifReachable(() => Deno.statSync(resolve(cwd, folder)).isDirectory ? resolve(cwd, folder) : null);
}

/** What `analyseShell` gives for a line of plain programs and words. Null for any other line. */
export function analysePlain(command: string, cwd: string, dialect: Dialect = "bash"): ShellAnalysis | null {
  const steps = dialect !== "bash" || command.length > LONGEST ? null : stepsOf(command);
  if (steps === null) return null;
  const commands: ShellCommand[] = [];
  let dir: string | null = resolve(cwd);
  for (const [at, step] of steps.entries()) {
    const [program = "", ...args] = step.words;
    const piped = step.after === "|";
    const moves = at === 0 && program === "cd";
    if (step.source[0] !== program || !(moves || PLAIN_PROGRAMS.has(program))) return null;
    if (piped && PRINTS_KNOWN.test([...steps[at - 1]!.words, ...steps[at - 1]!.source].join(" "))) return null;
    const words = args.map(knownWord);
    if (mayWrite(program, args) || commandBehind(program, words)) return null;
    const stdin = piped ? { text: "", known: false } : null;
    commands.push({ program, args: words, dirs: [dir], env: new Map(), stdin, source: step.source.join(" ") });
    if (moves) dir = entered(step, steps[1], dir);
    if (dir === null) return null;
  }
  return { commands, writes: [], heredocs: [], unreadable: null };
}

/** `analyseShell` for a hook: the parser is loaded only for a line that needs it. */
export async function analyseLazily(command: string, cwd: string, dialect?: Dialect): Promise<ShellAnalysis> {
  return analysePlain(command, cwd, dialect) ?? (await import("./analyse.ts")).analyseShell(command, cwd, dialect);
}
