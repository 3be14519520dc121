// The kit's own gate, on whenever a gate that refuses is. Without it the agent could set that gate to `warn`, forge the
// user's `allow once`, or trust a script.
import { basename, join, resolve } from "@std/path";
import { claudeConfigDir } from "../../core/host/config_dir.ts";
import { EDIT_TOOLS, editedPath, inputText } from "../../core/host/event.ts";
import type { ShellCommand } from "../../core/shell/analysis.ts";
import { isInside, realPath, stateDir } from "../../core/store/paths.ts";
import { CONFIG_FILE } from "./config_files.ts";
import type { Check, Gate, Result } from "./gate.ts";

/** The commands that speak for the client or for the user. */
const NOT_THE_AGENTS = new Set(["gate", "trust", "uninstall"]);

function isOurs(path: string): boolean {
  const real = realPath(path).toLowerCase();
  return [basename(path).toLowerCase(), basename(real)].includes(CONFIG_FILE) ||
    real === realPath(join(claudeConfigDir(), CONFIG_FILE)).toLowerCase() ||
    isInside(realPath(stateDir()).toLowerCase(), real);
}

function reservedCommand({ program, args }: ShellCommand): string | undefined {
  const words = args.map(({ text }) => text);
  if (!/^trimwrit(\.exe)?$/.test(program) || words.some((word) => /^(-h|--help|--list)$/.test(word))) return undefined;
  const name = words.find((word, at) => !word.startsWith("-") && !/^--(r\w*|e\w*)$/.test(words[at - 1] ?? ""));
  return name !== undefined && NOT_THE_AGENTS.has(name) ? name : undefined;
}

function refuse(seen: string, kind: string): Result {
  const reason = `${seen} The gates are the user's to change. Say what you would change and why, and go on without it.`;
  return { refuse: { reason, class: kind } };
}

const check: Check = async (event, context) => {
  const edited = editedPath(event);
  if (edited) return isOurs(resolve(event.cwd, edited)) ? refuse(`${edited} is trimwrit's own file.`, "own_file") : {};
  const bare = inputText(event, "command").replace(/["'\\]/g, "").toLowerCase();
  if (
    ![bare, event.cwd].some((text) => text.includes("trimwrit") || text.includes(basename(stateDir()).toLowerCase()))
  ) {
    return {};
  }
  const { commands, writes } = await context.shell();
  const write = writes.find(({ path, written }) => path ? isOurs(path) : /trimwrit(_home|-gates)/i.test(written));
  if (write) return refuse(`${write.written} is trimwrit's own file.`, "own_file");
  const name = commands.map(reservedCommand).find(Boolean);
  return name ? refuse(`trimwrit ${name} is not for the agent's shell.`, "own_command") : {};
};

export const OWN_FILES: Gate = {
  name: "own-files",
  summary: "Keeps the agent out of the gates' config and state",
  events: { PreToolUse: [...EDIT_TOOLS, "Bash"] },
  settings: {},
  toleratesBadConfig: true,
  load: () => Promise.resolve({ default: check }),
};

/** The gates that run when these are asked for. */
export function withOwnFiles(gates: readonly Gate[]): Gate[] {
  return gates.some((gate) => !gate.passive) ? [...gates, OWN_FILES] : [...gates];
}
