// Works out in memory all that one proposal would change, and every reason not to.
import { join } from "@std/path";
import { readText } from "../../base/store/files.ts";
import { newUid } from "../../base/store/jsonl.ts";
import { excerpt, oneLine, plainText } from "../../base/text.ts";
import { functionsOf } from "../../host/registry.ts";
import { rulesOf } from "./changes.ts";
import { checkContent, type Draft, isCarriedPath, isEvidenceFile, type Rejections } from "./content.ts";
import type { Intent } from "./intent.ts";
import { isSkillName, type Layers } from "./layers.ts";
import { folderNames, isTaken, readSkill, type Skill, skillFiles } from "./library.ts";
import type { Limits } from "./limits.ts";

const { isBuiltInCommand } = await functionsOf("names");

/** What becomes of one skill. A new one has no `old`, and one that is archived has no `draft`. */
export interface Change extends Pick<Skill, "layer" | "name" | "uid"> {
  old?: Skill;
  draft?: Draft;
}

type Edit = Pick<Intent, "description" | "body"> & Partial<Intent>;

/** The skill of this name, if the promoter may change it. */
function target(
  layers: Layers,
  name: string,
  missing: "routing" | "absorbed_into",
  found: Rejections,
): Skill | undefined {
  const [layer, other] = layers.filter((layer) => isTaken(layer, name));
  if (!layer) return found.add(missing, `there is no live skill ${name}`);
  if (other) return found.add("routing", `${name} is in both layers`);
  const skill = folderNames(layer.skills).includes(name) ? readSkill(layer, name) : null;
  if (!skill) return found.add("self_produced", `${name} was not made by trimwrit`);
  if (skill.edited) return found.add("self_produced", `${name} has been edited by hand`);
  if (rulesOf(layer).get(skill.uid)?.status === "pinned") return found.add("self_produced", `${name} is pinned`);
  return skill;
}

function draftOf(skill: Skill): Draft {
  const others = skillFiles(skill.folder).filter(({ path }) => path.includes("/") && !isEvidenceFile(path));
  return { ...skill, files: new Map(others.map(({ path }) => [path, readText(join(skill.folder, path)) ?? ""])) };
}

function edited(base: Draft, edit: Edit, found: Rejections): Draft {
  let body = plainText(edit.body) || base.body;
  if (edit.old_string) {
    const parts = body.split(plainText(edit.old_string));
    found.expect(parts.length === 2, "shape", `old_string is in the body ${parts.length - 1} times, and must be once`);
    if (parts.length === 2) body = parts.join(plainText(edit.new_string ?? "")).trim();
  }
  const files = new Map(base.files);
  for (const path of edit.remove_files ?? []) {
    found.expect(isCarriedPath(path) && files.delete(path), "files", `${excerpt(path, 80)} is no file to remove`);
    found.expect(!body.includes(path), "landing", `${excerpt(path, 80)} is still cited`);
  }
  for (const { path, content } of edit.files ?? []) {
    const allowed = found.expect(isCarriedPath(path), "files", `a skill may not carry ${excerpt(path, 80)}`);
    if (allowed) files.set(path, plainText(content));
  }
  const description = oneLine(edit.description) || base.description;
  return { ...base, description, category: edit.category || base.category, body, files };
}

function blankDraft(layers: Layers, { name, level }: Intent, found: Rejections): Draft | undefined {
  const layer = layers.find(({ scope }) => scope === (level || "project"));
  found.expect(!layers.some((layer) => isTaken(layer, name)), "self_produced", `the name ${name} is taken`);
  found.expect(!isBuiltInCommand(name), "self_produced", `/${name} is one of Claude Code's own commands`);
  if (layer) return { name, layer, description: "", category: "", body: "", files: new Map() };
  found.add("routing", `there is no layer "${excerpt(level || "project", 20)}" here`);
}

function isSame(a: Draft, b: Draft): boolean {
  const text = ({ description, category, body, files }: Draft): string =>
    JSON.stringify([description, category, body, [...files]]);
  return text(a) === text(b);
}

/** The changes may be made only if nothing was added to `found`. Those that write come first. */
export function planChanges(layers: Layers, intent: Intent, limits: Limits, found: Rejections): Change[] {
  const { action, name, absorbs, rewrites } = intent;
  const names = [name, ...absorbs, ...rewrites.map(({ name }) => name)];
  const wellFormed =
    found.expect(names.every(isSkillName), "shape", "a name is not up to 64 letters, digits and ._-") &&
    found.expect(new Set(names).size === names.length, "shape", "it names one skill twice") &&
    found.expect((action === "merge") === (absorbs.length > 0), "absorbed_into", "a merge, and only that, absorbs");
  if (!wellFormed) return [];

  const writes: Change[] = [];
  const archives: Skill[] = [];
  const write = (base: Draft, old: Skill | undefined, edit: Edit, mustChange: boolean): void => {
    const draft = edited(base, edit, found);
    found.expect(!mustChange || !isSame(base, draft), "shape", `it changes nothing in ${base.name}`);
    checkContent(draft, layers, limits, found);
    writes.push({ layer: draft.layer, name: draft.name, uid: old?.uid ?? newUid(), old, draft });
  };
  const blank = action === "add" && blankDraft(layers, intent, found);
  const own = action !== "add" && target(layers, name, action === "merge" ? "absorbed_into" : "routing", found);
  if (blank) write(blank, undefined, intent, false);
  else if (own && action === "drop") archives.push(own);
  else if (own) write(draftOf(own), own, intent, action === "patch");

  for (const skill of absorbs.flatMap((name) => target(layers, name, "routing", found) ?? [])) {
    const narrows = own && own.layer.scope === "project" && skill.layer.scope === "global";
    found.expect(!narrows, "absorbed_into", `other projects would lose the global skill ${skill.name}`);
    archives.push(skill);
  }
  for (const rewrite of rewrites) {
    const stale = target(layers, rewrite.name, "routing", found);
    if (stale) write(draftOf(stale), stale, rewrite, true);
  }
  return [...writes, ...archives.map((old) => ({ ...old, old }))];
}
