import { REDACTED } from "../../../base/redact.ts";
import { redactFully } from "../../../base/secrets.ts";
import { isRecord } from "../../event.ts";
import type { SettingsLayer } from "../settings.ts";
import { permissionRules } from "./rules.ts";
import { type Effect, EFFECTS } from "./syntax.ts";

/** The output of `explain --json` with no call. Nothing in it is a secret. */
export interface MergedSettings {
  layers: { scope: SettingsLayer["scope"]; file: string; fault: string | null }[];
  permissions: Record<Effect, { rule: string; file: string }[]>;
  env: { name: string; file: string }[];
  /** Every other value in force, by its dotted key. A list has one entry per item. */
  settings: MergedValue[];
}

interface MergedValue {
  key: string;
  value: unknown;
  file: string;
}

const SHOWN_APART = new Set(["$schema", "env", ...EFFECTS.map((effect) => `permissions.${effect}`)]);

/** Well over the deepest setting, which is a hook's argument. */
const DEEPEST = 12;

/** A key or a flag whose value is a credential, whatever that looks like. */
const HOLDS_SECRET = /(?:pass(?:word|wd|phrase)|secret|token|key|credentials?)$/i;

/** Variables and headers keep only their names, and other texts lose what is named or looks like a credential. */
function withoutSecrets(value: unknown, key: string, depth: number): unknown {
  if (typeof value === "string") return HOLDS_SECRET.test(key) ? REDACTED : redactFully(value);
  if (depth > DEEPEST) return "...";
  if (Array.isArray(value)) {
    const isFlag = (item: unknown): boolean => typeof item === "string" && /^--[\w-]+$/.test(item);
    return value.map((item, at) => withoutSecrets(item, isFlag(value[at - 1]) ? value[at - 1] : key, depth + 1));
  }
  if (!isRecord(value)) return value;
  if (key === "env" || key === "headers") return Object.keys(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withoutSecrets(item, name, depth + 1)]));
}

/** Objects merge key by key, lists add up, and any other value replaces the one before. */
function mergeInto(merged: Map<string, MergedValue>, key: string, value: unknown, file: string): void {
  if (SHOWN_APART.has(key)) return;
  if (isRecord(value)) {
    for (const [name, item] of Object.entries(value)) mergeInto(merged, key ? `${key}.${name}` : name, item, file);
  } else if (Array.isArray(value)) {
    for (const item of value) merged.set(JSON.stringify([key, item]), { key, value: item, file });
  } else merged.set(key, { key, value, file });
}

export function mergeSettings(layers: readonly SettingsLayer[]): MergedSettings {
  const rules = permissionRules(layers);
  const listed = (wanted: Effect): { rule: string; file: string }[] =>
    rules.filter(({ effect }) => effect === wanted).map(({ text, layer }) => ({
      rule: redactFully(text),
      file: layer.path,
    }));
  const env = new Map<string, string>();
  const settings = new Map<string, MergedValue>();
  for (const { values, path } of layers) {
    for (const name of isRecord(values.env) ? Object.keys(values.env) : []) env.set(name, path);
    mergeInto(settings, "", withoutSecrets(values, "", 0), path);
  }
  return {
    layers: layers.map(({ scope, path, fault }) => ({ scope, file: path, fault })),
    permissions: { deny: listed("deny"), ask: listed("ask"), allow: listed("allow") },
    env: Array.from(env, ([name, file]) => ({ name, file })),
    settings: [...settings.values()],
  };
}
