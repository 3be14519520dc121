import { basename, DELIMITER, join, resolve } from "@std/path";
import { kindOf } from "../../../base/store/folders.ts";
import { parseWords } from "../../../base/shell/syntax.ts";
import { displayPath, homeDir, isInside, statOf } from "../../../base/store/paths.ts";
import type { Fault } from "../../harness/faults.ts";
import { PLATFORM } from "../../../base/platform.ts";

const INTERPRETERS = new Set("sh bash zsh node python python3 ruby perl".split(" "));
const BUILTINS = new Set(
  (". : [ alias cd command echo eval exec exit export false kill printf pwd read return set source test trap true type " +
    "ulimit umask unset wait").split(" "),
);
const PROJECT_DIR = /\$\{CLAUDE_PROJECT_DIR\}|\$CLAUDE_PROJECT_DIR\b/g;

/** The words of a lone command. With a list, a pipe or a substitution, the author may have seen to a missing file. */
function wordsOf(command: string, dir: string): string[] {
  if (/[;|&()`\n'\\]/.test(command.trim()) || command.length > 4096) return [];
  return parseWords(command.trim()).map(({ value }) =>
    value.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, () => homeDir()).replace(PROJECT_DIR, () => dir)
  );
}

/** Where a hook's program and script are looked for. */
export interface Machine {
  dir: string;
  /** The PATH of the machine that the hooks run on. Null on another one, where only the project's files count. */
  searchPath: string | null;
}

function fileFault(word: string, executed: boolean, { dir, searchPath }: Machine): Fault | null {
  const path = resolve(dir, word);
  const built = /\/(?:node_modules|\.?venv|dist|build|target)\//.test(word);
  if (searchPath === null && (built || !isInside(dir, path))) return null;
  const [name, kind] = [displayPath(dir, path), kindOf(path)];
  if (kind === "missing") {
    return { message: `The hook runs ${name}, which does not exist.`, remedy: "Correct the path, or delete the hook." };
  }
  if (!executed || kind !== "file" || ((statOf(path)?.mode ?? 0o111) & 0o111) !== 0) return null;
  return { message: `The hook runs ${name}, which is not executable.`, remedy: "Set its mode with chmod +x." };
}

/** Why a hook's command cannot start, when its text and the disk show it. Nothing is run. */
export function commandFault(command: string, args: readonly string[] | undefined, machine: Machine): Fault | null {
  const { dir, searchPath } = machine;
  const [program, script] = args
    ? [command, ...args].map((word) => word.replaceAll("${CLAUDE_PROJECT_DIR}", () => dir))
    : wordsOf(command, dir);
  if (args && /^(?:~|\$HOME|\$\{HOME\})\//.test(command)) {
    const message = `With "args" there is no shell, so ${command} is not expanded.`;
    return { message, remedy: "Write the whole path." };
  }
  const isLiteral = (word: string | undefined): word is string => !!word && !/[$*?{[=~!#]|^-/.test(word);
  if (!isLiteral(program)) return null;
  if (program.includes("/")) {
    const fault = fileFault(program, true, machine);
    if (fault) return fault;
  } else if (searchPath !== null && !BUILTINS.has(program) && PLATFORM.posix) {
    if (searchPath.split(DELIMITER).every((folder) => kindOf(join(folder, program)) === "missing")) {
      return { message: `The hook runs ${program}, which is not on PATH.`, remedy: "Install it, or give its path." };
    }
  }
  const runsScript = INTERPRETERS.has(basename(program)) && isLiteral(script) && /\.\w+$/.test(script);
  return runsScript ? fileFault(script, false, machine) : null;
}
