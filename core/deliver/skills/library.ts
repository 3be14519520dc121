// The skills that trimwrit made, as they stand on disk.
import { join } from "@std/path";
import * as v from "valibot";
import { Refusal, unlessFixable } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { readText, writeJson } from "../../base/store/files.ts";
import { entriesOf } from "../../base/store/folders.ts";
import { compareText, excerpt, plainText } from "../../base/text.ts";
import { validateJson } from "../../base/validate.ts";
import { parseDocument } from "../../base/front_matter.ts";
import { HISTORY_FILE, isSkillName, type Layer, type Layers, SIDECAR_FILE, SKILL_FILE } from "./layers.ts";
import type { Limits } from "./limits.ts";
import { type Probation, probationOf } from "./probation.ts";

/** A counter takes a byte for each unit. */
export const MAX_COUNT = 10_000_000;

const amount = v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(MAX_COUNT)), 0);

/** `.sidecar.json` is AutoHarness's, with one key added. */
const Sidecar = v.looseObject({
  created_by: v.optional(v.string()),
  use: amount,
  view: amount,
  patch: amount,
  anchor: amount,
  /** `uid` is the rule's, and `sha256` is `folderHash` as trimwrit last left the folder. */
  trimwrit: v.optional(v.object({ uid: v.pipe(v.string(), v.regex(/^[\w-]+$/)), sha256: v.string() })),
});
type Sidecar = v.InferOutput<typeof Sidecar>;

/** Null when the folder has none. Refuses one that is damaged. */
export function readSidecar(folder: string): Sidecar | null {
  const path = join(folder, SIDECAR_FILE);
  const text = readText(path);
  return text === null ? null : validateJson(Sidecar, text, path);
}

export function writeSidecar(folder: string, sidecar: Sidecar): void {
  writeJson(join(folder, SIDECAR_FILE), sidecar);
}

/** Its records, and what a file manager or Python drops there. */
function isNoPart({ name, isSymlink }: Deno.DirEntry): boolean {
  return !isSymlink &&
    ([SIDECAR_FILE, HISTORY_FILE, ".DS_Store", "__pycache__"].includes(name) || name.startsWith("._"));
}

/** The files and links of a skill, by relative path. */
export function skillFiles(folder: string, prefix: string = ""): { path: string; isFile: boolean }[] {
  return [...Deno.readDirSync(join(folder, prefix))]
    .filter((entry) => !isNoPart(entry))
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap(({ name, isDirectory, isFile }) =>
      isDirectory ? skillFiles(folder, `${prefix}${name}/`) : { path: prefix + name, isFile }
    );
}

/** The first link in a skill, if any. trimwrit makes none, and a write through one would leave the folder. */
export function linkIn(folder: string): string | undefined {
  return skillFiles(folder).find(({ isFile }) => !isFile)?.path;
}

/** Changes with any edit of a skill's files and in a copy under another name, but not when git converts their line ends. */
export function folderHash(folder: string, name: string): string {
  const hashOf = (path: string): string => sha256(plainText(new TextDecoder().decode(Deno.readFileSync(path))));
  const files = skillFiles(folder).map(({ path, isFile }) => [path, isFile && hashOf(join(folder, path))]);
  return sha256(JSON.stringify([name, files]));
}

export interface SkillText {
  description: string;
  category: string;
  /** Without the front matter. */
  body: string;
}

export interface Skill extends SkillText, Probation {
  name: string;
  layer: Layer;
  folder: string;
  /** That of its rule. */
  uid: string;
  sidecar: Sidecar;
  /** A person has changed it since trimwrit last wrote it, so it is theirs to change and to retire. */
  edited: boolean;
}

/** A skill that could not be read or moved. */
export interface Trouble {
  name: string;
  scope: Layer["scope"];
  reason: string;
}

/** Does the work for one skill. A failure is added to `troubles`, so that it stops no other. */
export function isolated<T>(troubles: Trouble[], { scope }: Layer, name: string, work: () => T): T | undefined {
  return unlessFixable(work, (reason) => void troubles.push({ name, scope, reason }));
}

/** `fields` is the whole front matter. */
export function readSkillText(folder: string): SkillText & { fields: Record<string, unknown> } {
  const path = join(folder, SKILL_FILE);
  const text = readText(path);
  if (text === null) throw new Refusal(`${path} is missing. Put it back, or delete the folder.`);
  const { fields, body } = parseDocument(text, path);
  const field = (key: string): string => typeof fields?.[key] === "string" ? fields[key] : "";
  return { description: field("description"), category: field("category"), body, fields: fields ?? {} };
}

/** The folders that may be skills of ours. A link never is: it leads to someone else's files. */
export function folderNames(parent: string): string[] {
  return (entriesOf(parent) ?? []).filter(({ name, isDirectory }) => isDirectory && isSkillName(name))
    .map(({ name }) => name);
}

/** Whether a skill or a command answers to the name. Letter case aside, as on macOS. */
export function isTaken({ dir, skills, worktreeSkills }: Layer, name: string): boolean {
  const has = (folder: string | null, wanted: string): boolean =>
    folder !== null && (entriesOf(folder) ?? []).some((entry) => entry.name.toLowerCase() === wanted.toLowerCase());
  return has(skills, name) || has(worktreeSkills, name) || has(join(dir, "commands"), `${name}.md`);
}

/** The skill in this folder, or null when it is not ours. */
export function readSkill(layer: Layer, name: string, folder: string = join(layer.skills, name)): Skill | null {
  const sidecar = readSidecar(folder);
  if (sidecar?.created_by !== "agent" || !sidecar.trimwrit) return null;
  const { uid, sha256 } = sidecar.trimwrit;
  const { description, category, body } = readSkillText(folder);
  const edited = folderHash(folder, name) !== sha256 || linkIn(folder) !== undefined;
  return { name, layer, folder, uid, sidecar, description, category, body, edited, ...probationOf(layer, name, uid) };
}

/** The learned skills that are not archived, by layer and name. One that cannot be read is added to `troubles`. */
export function liveSkills(layers: Layers, troubles: Trouble[] = []): Skill[] {
  return layers.flatMap((layer) =>
    folderNames(layer.skills).flatMap((name) => isolated(troubles, layer, name, () => readSkill(layer, name)) ?? [])
  );
}

/** What a session is told at its start: a line for each live skill. Empty when there is none, or the index is suspended. */
export function startupIndex(skills: readonly Skill[], limits: Limits): string {
  if (limits.index_suspended) return "";
  return [...Map.groupBy(skills, ({ layer }) => layer.skills)].flatMap(([folder, own]) => [
    `Skills learned from earlier work, in ${folder}. Use one when it fits the task:`,
    ...own.map(({ name, description }) => `- ${name}: ${excerpt(description, limits.index_width)}`),
  ]).join("\n");
}
