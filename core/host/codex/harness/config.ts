// The settings of config.toml that decide what loads.
import { join } from "@std/path";
import { parse } from "smol-toml";
import * as v from "valibot";
import { messageOf } from "../../../base/errors.ts";
import { checkoutAt } from "../../../base/git/checkout.ts";
import { realPath } from "../../../base/store/paths.ts";
import { lenient } from "../../../base/validate.ts";
import { foldersDownTo } from "../../harness/load.ts";
import { textOrNote, type Unreadable } from "../../harness/piece.ts";
import { codexConfigDir } from "../environment.ts";

const DEFAULT_LIMIT = 32 * 1024;

const Switch = v.object({ path: lenient(v.string()), name: lenient(v.string()), enabled: lenient(v.boolean()) });
const Layer = v.object({
  project_doc_max_bytes: lenient(v.pipe(v.number(), v.minValue(0))),
  project_doc_fallback_filenames: lenient(v.array(v.string())),
  projects: lenient(v.record(v.string(), v.object({ trust_level: lenient(v.string()) }))),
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

function layerIn(folder: string, unreadable: Unreadable[], lacks: (path: string) => boolean): Layer {
  const path = join(folder, "config.toml");
  const text = lacks(path) ? null : textOrNote(path, unreadable);
  try {
    return v.parse(Layer, parse(text ?? ""));
  } catch (error) {
    // The rest of the message quotes the file, which may hold a key.
    unreadable.push({ path, reason: messageOf(error).split("\n", 1)[0]! });
    return v.parse(Layer, {});
  }
}

/** A project's own settings count once the user trusts it. Where Codex has no settings, that is taken as given. */
export function loadConfig(dir: string, unreadable: Unreadable[], lacks: (path: string) => boolean): LoadConfig {
  const user = layerIn(codexConfigDir(), unreadable, lacks);
  const { top, mainTop } = checkoutAt(dir) ?? {};
  const levels = new Map(Object.entries(user.projects ?? {}).map(([path, entry]) => [path, entry.trust_level]));
  const trust = [dir, top, mainTop].map((folder) => folder && levels.get(folder)).find(Boolean);
  const isTrusted = trust === "trusted" || (!trust && textOrNote(join(codexConfigDir(), "config.toml"), []) === null);
  const own = isTrusted ? foldersDownTo(dir).map((folder) => layerIn(join(folder, ".codex"), unreadable, lacks)) : [];
  const last = <T>(read: (layer: Layer) => T | undefined): T | undefined =>
    [user, ...own].map(read).findLast((value) => value !== undefined);
  const fallbacks = last((layer) => layer.project_doc_fallback_filenames) ?? [];
  return {
    limit: last((layer) => layer.project_doc_max_bytes) ?? DEFAULT_LIMIT,
    names: [...new Set([OVERRIDE_FILE, MAIN_FILE, ...fallbacks.map((name) => name.trim()).filter(Boolean)])],
    untrusted: trust === "untrusted",
    listsSkill: (path, name) =>
      last((layer) => layer.skills?.include_instructions) !== false &&
      user.skills?.config?.findLast((one) => one.path ? realPath(one.path) === realPath(path) : one.name === name)
          ?.enabled !== false,
  };
}
