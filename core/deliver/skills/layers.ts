// Hooks load this file, so it imports nothing heavy.
import { join } from "@std/path";
import { checkoutAt, resolvedPath } from "../../base/git/checkout.ts";
import { stateDir } from "../../base/store/paths.ts";
import { fingerprint } from "../../base/store/session.ts";
import { host } from "../../host/registry.ts";

/** One place where skills live. Paths are absolute, and need not exist. */
export interface Layer {
  scope: "project" | "global";
  /** The root whose ledger records its skills. */
  rootDir: string;
  /** `.claude` of the main checkout, or the Claude config folder. */
  dir: string;
  skills: string;
  archive: string;
  /** The same folder as `skills` in the linked worktree at hand, where git may have put a copy of each skill. */
  worktreeSkills: string | null;
  /** Private and per-machine: counters, notes and snapshots. */
  state: string;
}

/** The project layer, then the global one. In the home folder the two are one, which is global. */
export type Layers = readonly [Layer, ...Layer[]];

export const SKILL_FILE = "SKILL.md";
export const SIDECAR_FILE = ".sidecar.json";
export const HISTORY_FILE = ".ledger.jsonl";

function layerAt(scope: Layer["scope"], rootDir: string, dir: string, worktreeSkills: string | null): Layer {
  const skills = join(dir, "skills");
  const state = join(stateDir(), "skills", fingerprint(dir));
  return { scope, rootDir, dir, skills, archive: join(skills, ".archive"), worktreeSkills, state };
}

/** The layers that apply in a folder. A subfolder or a worktree has those of its main checkout. */
export function layersAt(path: string): Layers {
  const config = resolvedPath(host.userDir());
  const global = layerAt("global", config, config, null);
  const checkout = checkoutAt(path);
  const top = checkout ? checkout.mainTop ?? checkout.top : resolvedPath(path);
  const dir = join(top, host.projectFolder);
  if (top === config || resolvedPath(dir) === config) return [global];
  const copy = checkout && checkout.top !== top ? join(checkout.top, host.skillsFolder) : null;
  return [layerAt("project", top, dir, copy), global];
}

/** Whether the name is one safe path segment. */
export function isSkillName(name: string): boolean {
  return /^[A-Za-z0-9][\w.-]{0,63}$/.test(name);
}
