// How gates are spelt as hooks: in settings files, and in the plugin.
import { launcherPath, SHELL_STATE_DIR } from "../../../base/install/launcher.ts";
import { isRecord } from "../../event.ts";
import { isAnyLauncher, portableLine, portableWords } from "../../shared/install/hook_line.ts";
import { toPattern } from "../../shared/install/installer.ts";

/** The first Claude Code that passes a handler's `args` on. */
export const OLDEST_CLIENT = "2.1.139";

/** What to print for an older one, which starts us with no words: a notice at a prompt. Null when it is no payload. */
export function answerWithoutArgs(payload: string): string | null {
  const event = /"hook_event_name"\s*:\s*"(\w+)"/.exec(payload)?.[1];
  if (event !== "UserPromptSubmit") return event === undefined ? null : "";
  const notice = `trimwrit: no gate runs, since this Claude Code is older than ${OLDEST_CLIENT}. Run claude update.`;
  return `${JSON.stringify({ systemMessage: notice })}\n`;
}

/** The committed line of version 1.0.0, which `install` renews. */
const EARLIER = { before: `PATH="${SHELL_STATE_DIR}/bin:$PATH" trimwrit gate `, after: " || exit 1" };

/** A name from a file goes back into a shell command, so a handler with any other word is not taken for ours. */
const NAME = /^[\w-]+$/;

/** The client's matcher for these tools or sources. Undefined for all of them. */
export function toMatcher(only: readonly string[]): string | undefined {
  // The client compares plain words whole, but searches for a regex anywhere in the name.
  return only.length > 0 && only.every((name) => NAME.test(name)) ? only.join("|") : toPattern(only);
}

/** The keys of a handler that say what it runs. */
export function commandFor(names: readonly string[], portable: boolean): { command: string; args?: string[] } {
  return portable ? { command: portableLine(names, 1) } : { command: launcherPath(), args: ["gate", ...names] };
}

function wordsOf({ command, args }: Record<string, unknown>): unknown[] {
  if (typeof command !== "string") return [];
  if (Array.isArray(args)) return isAnyLauncher(command) && args[0] === "gate" ? args.slice(1) : [];
  const earlier = command.startsWith(EARLIER.before) && command.endsWith(EARLIER.after);
  if (earlier) return command.slice(EARLIER.before.length, -EARLIER.after.length).trim().split(/ +/);
  return portableWords(command) ?? [];
}

/** The gates that a handler runs, when `install` wrote it. Empty for anyone else's. */
export function gatesOf(handler: unknown): string[] {
  const words = isRecord(handler) ? wordsOf(handler) : [];
  return words.every((word): word is string => typeof word === "string" && NAME.test(word)) ? words : [];
}
