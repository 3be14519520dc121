// Our hooks in Gemini CLI's settings.json, which may hold comments.
import { join } from "@std/path";
import { withoutComments } from "../../../base/install/json_text.ts";
import { readText } from "../../../base/store/files.ts";
import { hookLine, readHookLine, shellArgv } from "../../install/hook_line.ts";
import { gatesAtEvent, type HookForm, installerOf, settingsTexts, toPattern } from "../../install/installer.ts";
import { faultIn, placedIn } from "../../install/settings_text.ts";
import type { Scope, Settings, Switches } from "../../settings.ts";
import { geminiConfigDir } from "../environment.ts";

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

export const { commandsIn, handlersIn, withHooks } = installerOf(FORM);

/** The client takes any other exit code, as that of a missing program, for a refusal. */
function lineFor(gates: readonly string[], portable: boolean): string {
  return hookLine("gemini", gates, portable, 0);
}

export function settingsFile(scope: Scope, projectDir: string): string {
  return join(scope === "user" ? geminiConfigDir() : join(projectDir, ".gemini"), "settings.json");
}

/** Of a text with no fault: whether it switches hooks on or off as a whole, and those of ours that it lists as off. */
function switchesOf(text: string): { enabled: unknown; disabled: string[] } {
  const { enabled, disabled } = JSON.parse(withoutComments(text).trim() || "{}").hooksConfig ?? {};
  return { enabled, disabled: Array.isArray(disabled) ? disabled.filter((one) => /trimwrit/.test(String(one))) : [] };
}

export function readSettings(projectDir: string): Settings {
  const files = settingsTexts(settingsFile, projectDir, readText)
    .map((file) => ({ ...file, fault: faultIn(file.text, file.path, FORM) }));
  const loaded = files.filter(({ fault }) => !fault).map((file) => ({ ...file, ...switchesOf(file.text) }));
  const deciding = loaded.findLast(({ enabled }) => enabled !== undefined);
  const listing = loaded.find(({ disabled }) => disabled.length > 0);
  const listedOff = listing ? `hooksConfig.disabled in ${listing.path}` : null;
  const hooksOff = deciding?.enabled === false ? `hooksConfig.enabled in ${deciding.path}` : listedOff;
  const configured = { commands: loaded.flatMap(({ text, path }) => commandsIn(text, path)), plugins: [] };
  return {
    files: files.map(({ scope, path, fault }) => ({ scope, path, fault })),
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
  const on = placedIn(text, path, FORM).flatMap(gatesAtEvent);
  return { on, off: [...enabled === false ? ["every hook"] : [], ...disabled], fault: null };
}

export function argvFor(gates: readonly string[], portable: boolean): string[] {
  return shellArgv(lineFor(gates, portable));
}
