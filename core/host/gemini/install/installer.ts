// Our hooks in Gemini CLI's settings.json, which may hold comments.
import { join } from "@std/path";
import { withoutComments } from "../../../base/install/json_text.ts";
import { readText } from "../../../base/store/files.ts";
import { HINT_LINE, hookLine, readHookLine, shellArgv, withHint } from "../../hook_line.ts";
import type { Handler, Hook, Scope, Settings, Switches } from "../../settings.ts";
import {
  everyHandler,
  faultIn,
  placedIn,
  type Spelling,
  toHandler,
  toPattern,
  withGroups,
} from "../../settings_text.ts";
import { geminiConfigDir } from "../folders.ts";

const DEFAULT_KEPT_DAYS = 30;

const SPELLING: Spelling = {
  comments: true,
  gatesOf: ({ command }) => readHookLine("gemini", command)?.words.filter((word) => /^\w/.test(word)) ?? [],
};

/** The client takes any other exit code, as that of a missing program, for a refusal. */
function lineFor(gates: readonly string[], portable: boolean): string {
  return hookLine("gemini", gates, portable, 0);
}

export function settingsFile(scope: Scope, projectDir: string): string {
  return join(scope === "user" ? geminiConfigDir() : join(projectDir, ".gemini"), "settings.json");
}

export function commandsIn(text: string | null, source: string): string[] {
  return everyHandler(text?.trim() || "{}", source, SPELLING).filter(({ handler }) => handler.command !== HINT_LINE)
    .map(({ handler, gates }) => gates.length > 0 ? `trimwrit gate ${gates.join(" ")}` : String(handler.command ?? ""));
}

/** Of a text with no fault: whether it switches hooks on or off as a whole, and those of ours that it lists as off. */
function switchesOf(text: string): { enabled: unknown; disabled: string[] } {
  const { enabled, disabled } = JSON.parse(withoutComments(text).trim() || "{}").hooksConfig ?? {};
  return { enabled, disabled: Array.isArray(disabled) ? disabled.filter((one) => /trimwrit/.test(String(one))) : [] };
}

export function readSettings(projectDir: string): Settings {
  const inHome = settingsFile("project", projectDir) === settingsFile("user", projectDir);
  const files = (inHome ? ["user"] as const : ["user", "project"] as const).flatMap((scope) => {
    const path = settingsFile(scope, projectDir);
    const text = readText(path);
    return text === null ? [] : [{ scope, path, text, fault: faultIn(text, path, SPELLING) }];
  });
  const loaded = files.filter(({ fault }) => !fault).map((file) => ({ ...file, ...switchesOf(file.text) }));
  const deciding = loaded.findLast(({ enabled }) => enabled !== undefined);
  const listing = loaded.find(({ disabled }) => disabled.length > 0);
  const hooksOff = deciding?.enabled === false
    ? `hooksConfig.enabled in ${deciding.path}`
    : listing
    ? `hooksConfig.disabled in ${listing.path}`
    : null;
  const configured = { commands: loaded.flatMap(({ text, path }) => commandsIn(text, path)), plugins: [] };
  return {
    files: files.map(({ scope, path, fault }) => ({ scope, path, fault })),
    hooksOff,
    configured,
    running: hooksOff ? { commands: [], plugins: [] } : configured,
    keptDays: DEFAULT_KEPT_DAYS,
  };
}

export function handlersIn(text: string, source: string): Handler[] {
  return placedIn(text, source, SPELLING)
    .map((placed) => toHandler(placed, readHookLine("gemini", placed.handler.command)!.launcher, 1000));
}

export function withHooks(
  text: string,
  source: string,
  hooks: Hook[],
  portable: boolean,
  notes: Record<string, string>,
): string {
  const groups = hooks.map(({ event, gates, only, timeoutSeconds }) => ({
    event,
    matcher: toPattern(only),
    handler: { command: lineFor(gates, portable), timeout: timeoutSeconds * 1000 || undefined },
  }));
  const gated = withGroups(text, source, SPELLING, groups, notes);
  return withHint(gated, source, SPELLING, portable && hooks.length > 0, notes);
}

export function switchesIn(text: string, path: string): Switches {
  const fault = faultIn(text, path, SPELLING);
  if (fault) return { on: [], off: [], fault: `Gemini CLI cannot read it: ${fault}.` };
  const { enabled, disabled } = switchesOf(text);
  const on = placedIn(text.trim() || "{}", path, SPELLING)
    .flatMap(({ event, gates }) => gates.map((gate) => `${gate} at ${event}`));
  return { on, off: [...enabled === false ? ["every hook"] : [], ...disabled], fault: null };
}

export function noteOnMoved(): null {
  return null;
}

export function argvFor(gates: readonly string[], portable: boolean): string[] {
  return shellArgv(lineFor(gates, portable));
}
