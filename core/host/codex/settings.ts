// Which config.toml files count in a folder, and what they say of loading.
import { join } from "@std/path";
import { parse, TomlError } from "smol-toml";
import * as v from "valibot";
import { attempt, messageOf, Refusal } from "../../base/errors.ts";
import { checkoutAt } from "../../base/git/checkout.ts";
import { kindOf } from "../../base/store/folders.ts";
import { realPath } from "../../base/store/paths.ts";
import { lenient, validate } from "../../base/validate.ts";
import { isRecord } from "../event.ts";
import { foldersDownTo } from "../harness/piece.ts";
import type { Loader } from "../shared/harness/loader.ts";
import { codexConfigDir } from "./environment.ts";

const DEFAULT_LIMIT = 32 * 1024;

const Switch = v.object({ path: lenient(v.string()), name: lenient(v.string()), enabled: lenient(v.boolean()) });
const Layer = v.looseObject({
  project_doc_max_bytes: v.optional(v.pipe(v.number(), v.minValue(0))),
  project_doc_fallback_filenames: v.optional(v.array(v.string())),
  skills: lenient(v.object({ include_instructions: lenient(v.boolean()), config: lenient(v.array(Switch)) })),
});
type Layer = v.InferOutput<typeof Layer>;

export interface LoadConfig {
  /** The bytes that a project's files may have together. */
  limit: number;
  /** Of these, the first that a folder has is loaded. */
  names: string[];
  /** The user has marked the project so, and none of its instruction files loads. */
  untrusted: boolean;
  listsSkill(path: string, name: string): boolean;
}

export const OVERRIDE_FILE = "AGENTS.override.md";
export const MAIN_FILE = "AGENTS.md";

export type Table = Record<string, unknown>;

export function parseConfig(text: string): Table {
  try {
    return parse(text.replace(/^\ufeff/, ""));
  } catch (error) {
    // The rest of the message quotes the file, which may hold a key.
    const where = error instanceof TomlError ? ` (line ${error.line})` : "";
    throw new Refusal(messageOf(error).split("\n", 1)[0] + where);
  }
}

export function userConfigFile(): string {
  return join(codexConfigDir(), "config.toml");
}

export function configFile(folder: string): string {
  return join(folder, ".codex", "config.toml");
}

/** The table under these keys, or an empty one. */
export function tableAt(table: Table, ...keys: string[]): Table {
  return keys.reduce((parent: Table, key) => isRecord(parent[key]) ? parent[key] as Table : {}, table);
}

/** The `trust_level` that the user's config gives this real path, or else its checkout, or else the main one. */
export function trustIn(user: Table, folder: string): unknown {
  const { top, mainTop } = checkoutAt(folder) ?? {};
  const levels = new Map(
    Object.keys(tableAt(user, "projects"))
      .map((path) => [attempt(() => realPath(path)), tableAt(user, "projects", path).trust_level]),
  );
  return [folder, top, mainTop].map((one) => one && levels.get(one)).find(Boolean);
}

/** The project's own files that count in this real path, weakest first. */
export function trustedConfigs(user: Table, dir: string): string[] {
  return foldersDownTo(dir).filter((folder) => trustIn(user, folder) === "trusted").map(configFile);
}

/** Where Codex has no settings, the user's trust is taken as given. */
export function loadConfig(loader: Loader): LoadConfig {
  const layerAt = (path: string): Layer =>
    loader.settings(path, (text) => validate(Layer, parseConfig(text), "bad value"));
  const user = layerAt(userConfigFile());
  const hasSettings = kindOf(userConfigFile()) === "file";
  const own = (hasSettings ? trustedConfigs(user, loader.dir) : foldersDownTo(loader.dir).map(configFile)).map(layerAt);
  const last = <T>(read: (layer: Layer) => T | undefined): T | undefined =>
    [user, ...own].map(read).findLast((value) => value !== undefined);
  const fallbacks = last((layer) => layer.project_doc_fallback_filenames) ?? [];
  return {
    limit: last((layer) => layer.project_doc_max_bytes) ?? DEFAULT_LIMIT,
    names: [...new Set([OVERRIDE_FILE, MAIN_FILE, ...fallbacks.map((name) => name.trim()).filter(Boolean)])],
    untrusted: trustIn(user, loader.dir) === "untrusted",
    listsSkill: (path, name) =>
      last((layer) => layer.skills?.include_instructions) !== false &&
      user.skills?.config?.findLast((one) => one.path ? realPath(one.path) === realPath(path) : one.name === name)
          ?.enabled !== false,
  };
}
