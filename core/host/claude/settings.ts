import { join } from "@std/path";
import * as v from "valibot";
import { Refusal } from "../../base/errors.ts";
import { plainText } from "../../base/text.ts";
import { validateJson } from "../../base/validate.ts";
import { readText } from "../../base/store/files.ts";
import { claudeConfigDir } from "./folders.ts";
import { fatalMistakes } from "./settings_shape.ts";

const Handler = v.looseObject({ command: v.optional(v.string()), args: v.optional(v.array(v.string())) });
const Group = v.looseObject({ hooks: v.array(Handler) });
const Hooks = v.looseObject({ hooks: v.optional(v.record(v.string(), v.array(Group)), {}) });
const Settings = v.looseObject({
  model: v.fallback(v.optional(v.string()), undefined),
  env: v.fallback(v.record(v.string(), v.pipe(v.unknown(), v.transform(String))), {}),
});

export type Settings = v.InferOutput<typeof Settings>;

/** One handler of a settings file, with the event and the rest of the group (its matcher) that it is listed under. */
export interface HookEntry {
  event: string;
  group: Record<string, unknown>;
  handler: v.InferOutput<typeof Handler>;
}

/** The settings files that apply in a project, weakest first. */
export function settingsPaths(rootDir: string): string[] {
  const project = ["settings.json", "settings.local.json"].map((name) => join(rootDir, ".claude", name));
  return [...new Set([userSettingsPath(), ...project])];
}

export function userSettingsPath(): string {
  return join(claudeConfigDir(), "settings.json");
}

/** A settings file as the client takes it: one that is absent or broken counts as empty. */
export function readSettings(path: string): Settings {
  try {
    const text = readText(path) ?? "{}";
    const settings = validateJson(Settings, text, path);
    return fatalMistakes(JSON.parse(text)).length > 0 ? { env: {} } : settings;
  } catch (error) {
    if (error instanceof Refusal) return { env: {} };
    throw error;
  }
}

/** The hooks in the text of a settings file. Refuses a text that the client would skip. */
export function parseHooks(text: string | null, source: string): HookEntry[] {
  const { hooks } = validateJson(Hooks, plainText(text ?? "").trim() || "{}", source);
  return Object.entries(hooks).flatMap(([event, groups]) =>
    groups.flatMap(({ hooks: handlers, ...group }) => handlers.map((handler) => ({ event, group, handler })))
  );
}

/** The text of a settings file that holds these hooks and nothing else. */
export function hooksText(entries: readonly HookEntry[]): string {
  const byEvent = [...Map.groupBy(entries, ({ event }) => event)];
  const groups = byEvent.map(([event, listed]) => [
    event,
    listed.map(({ group, handler }) => ({ ...group, hooks: [handler] })),
  ]);
  return `${JSON.stringify({ hooks: Object.fromEntries(groups) }, null, 2)}\n`;
}
