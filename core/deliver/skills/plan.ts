// Works out in memory all that one proposal would change, and every reason not to.
import { join } from "@std/path";
import { excerpt, oneLine, plainText } from "../../base/text.ts";
import { entriesOf } from "../../base/store/folders.ts";
import { readText } from "../../base/store/files.ts";
import { checkContent, type Draft, type Findings, isCarriedPath, isEvidenceFile } from "./content.ts";
import type { Intent } from "./intent.ts";
import { isSkillName, type Layer, type Layers } from "./layers.ts";
import { folderNames, readSkill, type Skill } from "./library.ts";
import type { Limits } from "./limits.ts";
import { rulesOf } from "./record.ts";
import { skillFiles } from "./sidecar.ts";
import { functionsOf } from "../../host/registry.ts";

const { isBuiltInCommand } = await functionsOf("names");

export interface Plan {
  /** `old` is null for a new skill. */
  writes: { draft: Draft; old: Skill | null }[];
  archives: Skill[];
}

type Edit = Pick<Intent, "description" | "body"> & Partial<Intent>;

/** Whether a skill or a command answers to the name. Letter case aside, as on macOS. */
export function isTaken({ dir, skills, worktreeSkills }: Layer, name: string): boolean {
  const has = (folder: string | null, wanted: string): boolean =>
    folder !== null && (entriesOf(folder) ?? []).some((entry) => entry.name.toLowerCase() === wanted.toLowerCase());
  return has(skills, name) || has(worktreeSkills, name) || has(join(dir, "commands"), `${name}.md`);
}

/** The skill of this name, if the promoter may change it. */
function target(layers: Layers, name: string, missing: "routing" | "absorbed_into", found: Findings): Skill | null {
  const [layer, other] = layers.filter((layer) => isTaken(layer, name));
  if (!found.expect(layer !== undefined, missing, `there is no live skill ${name}`)) return null;
  if (!found.expect(other === undefined, "routing", `${name} is in both layers`)) return null;
  const skill = folderNames(layer!.skills).includes(name) ? readSkill(layer!, name) : null;
  const fault = skill === null
    ? "was not made by trimwrit"
    : skill.edited
    ? "has been edited by hand"
    : rulesOf(skill.layer).get(skill.uid)?.status === "pinned" && "is pinned";
  return found.expect(!fault, "self_produced", `${name} ${fault}`) ? skill : null;
}

function draftOf({ name, layer, description, category, body, folder }: Skill): Draft {
  const paths = skillFiles(folder).map(({ path }) => path).filter((path) =>
    path.includes("/") && !isEvidenceFile(path)
  );
  const files = new Map(paths.map((path) => [path, readText(join(folder, path)) ?? ""]));
  return { name, layer, description, category, body, files };
}

function edited(base: Draft, edit: Edit, found: Findings): Draft {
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

function blankDraft(layers: Layers, { name, level }: Intent, found: Findings): Draft | null {
  const layer = layers.find(({ scope }) => scope === (level || "project"));
  found.expect(!layers.some((layer) => isTaken(layer, name)), "self_produced", `the name ${name} is taken`);
  found.expect(!isBuiltInCommand(name), "self_produced", `/${name} is one of Claude Code's own commands`);
  if (layer) return { name, layer, description: "", category: "", body: "", files: new Map() };
  found.add("routing", `there is no layer "${excerpt(level || "project", 20)}" here`);
  return null;
}

function isSame(a: Draft, b: Draft): boolean {
  const text = ({ description, category, body, files }: Draft): string =>
    JSON.stringify([description, category, body, [...files]]);
  return text(a) === text(b);
}

/** The plan may be carried out only if nothing was added to `found`. */
export function planChange(layers: Layers, intent: Intent, limits: Limits, found: Findings): Plan {
  const plan: Plan = { writes: [], archives: [] };
  const { action, name, absorbs, rewrites } = intent;
  const names = [name, ...absorbs, ...rewrites.map(({ name }) => name)];
  const wellFormed =
    found.expect(names.every(isSkillName), "shape", "a name is not up to 64 letters, digits and ._-") &&
    found.expect(new Set(names).size === names.length, "shape", "it names one skill twice") &&
    found.expect((action === "merge") === (absorbs.length > 0), "absorbed_into", "a merge, and only that, absorbs");
  if (!wellFormed) return plan;

  const write = (base: Draft | null, old: Skill | null, edit: Edit, mustChange: boolean): void => {
    if (base === null) return;
    const draft = edited(base, edit, found);
    found.expect(!mustChange || !isSame(base, draft), "shape", `it changes nothing in ${base.name}`);
    checkContent(draft, layers, limits, found);
    plan.writes.push({ draft, old });
  };
  const own = action === "add" ? null : target(layers, name, action === "merge" ? "absorbed_into" : "routing", found);
  if (action === "add") write(blankDraft(layers, intent, found), null, intent, false);
  else if (own && action === "drop") plan.archives.push(own);
  else if (own) write(draftOf(own), own, intent, action === "patch");

  for (const skill of absorbs.flatMap((name) => target(layers, name, "routing", found) ?? [])) {
    const narrows = skill.layer.scope === "global" && own?.layer.scope === "project";
    found.expect(!narrows, "absorbed_into", `other projects would lose the global skill ${skill.name}`);
    plan.archives.push(skill);
  }
  for (const rewrite of rewrites) {
    const stale = target(layers, rewrite.name, "routing", found);
    if (stale) write(draftOf(stale), stale, rewrite, true);
  }
  return plan;
}
