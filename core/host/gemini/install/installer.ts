// Our hooks in Gemini CLI's settings.json, which may hold comments.
import { withoutComments } from "../../../base/install/json_text.ts";
import type { Settings, Switches } from "../../settings.ts";
import { hookLine, readHookLine, shellArgv } from "../../shared/install/hook_line.ts";
import { faultIn } from "../../shared/install/hook_table.ts";
import {
  gatesAtEvent,
  type HookForm,
  installerOf,
  ownRows,
  settingsTexts,
  toPattern,
} from "../../shared/install/installer.ts";
import { settingsFile } from "../settings.ts";

const DEFAULT_KEPT_DAYS = 30;

const FORM: HookForm = {
  comments: true,
  perSecond: 1000,
  gatesOf: ({ command }) => readHookLine("gemini", command)?.words.filter((word) => /^\w/.test(word)) ?? [],
  groupOf: ({ gates, only, timeoutSeconds }, portable) => ({
    matcher: toPattern(only),
    handler: { command: lineFor(gates, portable), timeout: timeoutSeconds * 1000 || undefined },
  }),
  launcherOf: ({ command }) => readHookLine("gemini", command)!.launcher,
};

export { settingsFile };
export const { commandsIn, handlersIn, withHooks } = installerOf(FORM);

/** The client takes any other exit code, as that of a missing program, for a refusal. */
function lineFor(gates: readonly string[], portable: boolean): string {
  return hookLine("gemini", gates, portable, 0);
}

/** Of a text with no fault: whether it switches hooks on or off as a whole, and those of ours that it lists as off. */
function switchesOf(text: string): { enabled?: boolean; disabled: string[] } {
  const { enabled, disabled } = JSON.parse(withoutComments(text).trim() || "{}").hooksConfig ?? {};
  return {
    // The client takes the word in quotes too.
    enabled: enabled === undefined ? undefined : String(enabled).toLowerCase() !== "false",
    disabled: Array.isArray(disabled) ? disabled.filter((one) => /trimwrit/.test(String(one))) : [],
  };
}

export function readSettings(projectDir: string): Settings {
  const { files, loaded } = settingsTexts(settingsFile, projectDir, (text, path) => faultIn(text, path, FORM));
  const switches = loaded.map(({ path, text }) => ({ path, ...switchesOf(text) }));
  const deciding = switches.findLast(({ enabled }) => enabled !== undefined);
  const listing = switches.find(({ disabled }) => disabled.length > 0);
  const listedOff = listing ? `hooksConfig.disabled in ${listing.path}` : null;
  const hooksOff = deciding?.enabled === false ? `hooksConfig.enabled in ${deciding.path}` : listedOff;
  const configured = { commands: loaded.flatMap(({ text, path }) => commandsIn(text, path)), plugins: [] };
  return {
    files,
    hooksOff,
    configured,
    running: hooksOff ? { commands: [], plugins: [] } : configured,
    keptDays: DEFAULT_KEPT_DAYS,
  };
}

export function switchesIn(text: string, path: string): Switches {
  const fault = faultIn(text, path, FORM);
  if (fault) return { on: [], off: [], fault: `Gemini CLI cannot read it: ${fault}.` };
  const { enabled, disabled } = switchesOf(text);
  const on = ownRows(text, FORM).flatMap(gatesAtEvent);
  return { on, off: [...enabled === false ? ["every hook"] : [], ...disabled], fault: null };
}

export function argvFor(gates: readonly string[], portable: boolean): string[] {
  return shellArgv(lineFor(gates, portable));
}
