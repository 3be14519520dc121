// A patch writes the files that it names, and the shell analysis lists none of them.
import { readGitCall } from "../../core/base/git/call.ts";
import type { ShellCommand } from "../../core/base/shell/analysis.ts";
import { readOptions } from "../../core/base/shell/options.ts";

const CHANGES_NOTHING = "--check --stat --numstat --summary --cached --dry-run --abort --quit --show-current-patch " +
  "--help --version";

/** Whether the command applies a patch to working files. */
export function appliesPatch(command: ShellCommand): boolean {
  const call = readGitCall(command);
  if (command.program !== "patch" && call?.verb !== "apply" && call?.verb !== "am") return false;
  const { has } = readOptions(call?.args ?? command.args);
  return has("--apply") || !has(...CHANGES_NOTHING.split(" "));
}
