// The skills that trimwrit made, as they stand on disk.
import { join } from "@std/path";
import { isFixable, messageOf, Refusal } from "../../base/errors.ts";
import { parseDocument } from "../../base/front_matter.ts";
import { entriesOf } from "../../base/store/folders.ts";
import { readText } from "../../base/store/files.ts";
import { isSkillName, type Layer, type Layers, SKILL_FILE } from "./layers.ts";
import { folderHash, linkIn, readSidecar, type Sidecar } from "./sidecar.ts";
import { type Probation, probationOf } from "./probation.ts";
import { excerpt } from "../../base/text.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";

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
export function isolated<T>(troubles: Trouble[], { scope }: Layer, name: string, work: () => T): T | null {
  try {
    return work();
  } catch (error) {
    if (!isFixable(error)) throw error;
    troubles.push({ name, scope, reason: messageOf(error) });
    return null;
  }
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
export function startupIndex(
  layers: Layers,
  limits: Limits = DEFAULT_LIMITS,
  skills: readonly Skill[] = liveSkills(layers),
): string {
  if (limits.index_suspended) return "";
  return [...Map.groupBy(skills, ({ layer }) => layer.skills)].flatMap(([folder, own]) => [
    `Skills learned from earlier work, in ${folder}. Use one when it fits the task:`,
    ...own.map(({ name, description }) => `- ${name}: ${excerpt(description, limits.index_width)}`),
  ]).join("\n");
}
