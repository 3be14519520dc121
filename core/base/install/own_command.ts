// Messages say `trimwrit trust`. Here that becomes what starts trimwrit for the way in which it was installed.
import { DELIMITER, dirname, join } from "@std/path";
import { shellQuote } from "../shell/quote.ts";
import { statOf } from "../store/paths.ts";
import { isLauncher, isManaged, launcherPath } from "./launcher.ts";
import { withSlashes } from "../platform.ts";

/** The first word of every command. */
export const VERBS = ("adopt audit backtest case check completions demo doctor explain gate help init install " +
  "integrate lint log match-patterns memory mine pending prune report rule run schedule show skill" +
  " stats tag task trim trust uninstall viz weekly why work").split(" ");

/** Not `trimwrit gate: crash`, a path, or a command that has its runner already. */
const MENTION = new RegExp(`(?<![\\w/\\\\.@-]|(?:npx|dlx|bunx) )trimwrit(?= (?:${VERBS.join("|")})(?![\\w:-]))`, "g");

const RUNNERS = [[/[\\/]_npx[\\/]/, "npx"], [/[\\/]dlx[\\/-]/, "pnpm dlx"], [/[\\/]bunx-/, "bunx"]] as const;

/** Whether a new terminal finds trimwrit. npx, a plugin and a committed hook each add a folder that it would lack. */
export function isOnPath(path: string = Deno.env.get("PATH") ?? ""): boolean {
  return path.split(DELIMITER).some((folder) =>
    folder !== "" && !isManaged(join(folder, "trimwrit")) && join(folder, ".") !== dirname(launcherPath()) &&
    ["", ".exe", ".cmd"].some((ending) => statOf(join(folder, `trimwrit${ending}`))?.isFile)
  );
}

/** What to type in order to start this program, in the user's terminal or the agent's shell. */
export function ownCommand(program: string = Deno.execPath(), path?: string): string {
  const placed = isManaged(program) || isLauncher(program);
  if (!placed || /[\\/]deno(?:\.exe)?$/.test(program) || isOnPath(path)) return "trimwrit";
  const runner = RUNNERS.find(([folder]) => folder.test(program))?.[1];
  if (runner) return `${runner} trimwrit`;
  return shellQuote(withSlashes(program));
}

/** One of our messages, with each command in it as it can be run here. */
export function runnable(message: string, command: () => string = ownCommand): string {
  return message.replace(MENTION, () => command());
}
