import { resolve } from "@std/path";
import type { Dialect, ShellAnalysis } from "./analysis.ts";
import { asBash } from "./powershell.ts";
import { Reading, runText, TooMuchWork } from "./reading.ts";
import { newScope } from "./scope.ts";
import { literal } from "./value.ts";
import { walk } from "./walk.ts";

/**
 * What a command line would do if it were started in `cwd`. Nothing is run: it only looks at directories and reads
 * script files. What it cannot read is reported in `unreadable`, never thrown.
 */
export function analyseShell(command: string, cwd: string, dialect: Dialect = "bash"): ShellAnalysis {
  const reading = new Reading(walk);
  try {
    const text = dialect === "bash" ? command : asBash(command, reading);
    runText(literal(text), newScope([resolve(cwd)]), { reading, depth: 0, stdin: null });
  } catch (error) {
    // A RangeError is a stack or a string that has outgrown the runtime, which the parser's own recursion can cause.
    if (!(error instanceof TooMuchWork || error instanceof RangeError)) throw error;
    reading.cannotRead("it is too long or expands to too much");
  }
  return reading.analysis;
}
