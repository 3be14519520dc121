// A learned skill by its rule, for `rule retire` and `rule restore`. Its words are a folder, and no block in a file.
import { dirname, join } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { didYouMean } from "../../base/nearest.ts";
import { entriesOf } from "../../base/store/folders.ts";
import { oneLine } from "../../base/text.ts";
import type { ListedRule } from "../../rules/catalog.ts";
import type { Rule } from "../../rules/ledger/rule.ts";
import { archiveMoves, moveAll, record, rulesOf, withSkillsLock } from "./changes.ts";
import { isSkillName, type Layer, type Layers } from "./layers.ts";
import { folderNames, isolated, isTaken, readSkill, type Skill, type Trouble } from "./library.ts";
import { resetCounts, restartProbation } from "./probation.ts";

/** The rule as its layer's ledger has it, which in a worktree is not the ledger at hand. */
function placeOf(layers: Layers, rule: ListedRule): { layer: Layer; rule: Rule; name: string } {
  const layer = layers.find(({ scope }) => scope === rule.scope);
  const name = rule.target?.split("/").at(-2) ?? "";
  if (!layer || !isSkillName(name)) throw new Refusal(`${rule.name} is no skill of this project. Run this in its own.`);
  return { layer, rule: rulesOf(layer).get(rule.uid) ?? rule, name };
}

/** By uid, since a folder can be renamed, and its name can have passed to another skill. */
function findIn(parent: string, layer: Layer, name: string, uid: string): Skill | undefined {
  const troubles: Trouble[] = [];
  const found = (entriesOf(parent) ?? []).filter(({ isDirectory }) => isDirectory).flatMap((entry) => {
    const own = entry.name.replace(/~\d+$/, "");
    return isolated(troubles, layer, own, () => readSkill(layer, own, join(parent, entry.name))) ?? [];
  }).filter((skill) => skill.uid === uid);
  const damage = troubles.find((trouble) => trouble.name === name);
  if (found.length === 0 && damage) throw new Refusal(damage.reason);
  return found.find((skill) => skill.name === name) ?? found[0];
}

/** Archives the rule's skill, or without `apply` only checks. Returns it, or null when its folder has already gone. */
export function retireLearned(layers: Layers, listed: ListedRule, reason: string, apply: boolean): Skill | null {
  return withSkillsLock(() => {
    const { layer, rule: { uid, status, text }, name } = placeOf(layers, listed);
    const id = listed.name;
    if (status === "pinned") throw new Refusal(`${id} is pinned. Run trimwrit rule pin --clear ${id} first.`);
    const skill = findIn(layer.skills, layer, name, uid) ?? null;
    if (skill?.edited) {
      throw new Refusal(`${skill.folder} has been edited by hand. Move or delete it yourself, then run this again.`);
    }
    if (status === "removed" && !skill) throw new Refusal(`${id} is already removed.`);
    if (!apply) return skill;
    const event = { skill: { name, uid, description: text ?? "" }, now: "archived", reason: oneLine(reason) } as const;
    moveAll(skill ? archiveMoves(layer, name) : [], () => record(layer, status === "removed" ? [] : [event]));
    if (skill) resetCounts(layer, name);
    return skill;
  });
}

/** Makes the rule's skill live again, on a new probation. */
export function restoreLearned(layers: Layers, listed: ListedRule): Skill {
  return withSkillsLock(() => {
    const { layer, rule: { uid, status }, name } = placeOf(layers, listed);
    const live = findIn(layer.skills, layer, name, uid);
    if (live && status !== "removed") {
      throw new Refusal(`${listed.name} is ${status}, and has no removal to take back.`);
    }
    const skill = live ?? findIn(layer.archive, layer, name, uid);
    if (!skill) {
      throw new Refusal(`${name} is not in ${layer.archive}. Put its folder back there, then run this again.`);
    }
    return bringBack(layers, skill);
  });
}

/** Makes a skill live on a new probation, and moves it out of the archive if it is there. The caller holds the lock. */
function bringBack(layers: Layers, skill: Skill): Skill {
  const { layer, name } = skill;
  const isArchived = dirname(skill.folder) === layer.archive;
  const holder = isArchived && layers.find((layer) => isTaken(layer, name));
  if (holder) throw new Refusal(`a skill or command in ${holder.dir} is now called ${name}. Rename that one first.`);
  const folder = isArchived ? join(layer.skills, name) : skill.folder;
  moveAll(
    isArchived ? [[skill.folder, folder]] : [],
    () => record(layer, [{ skill, now: "live", reason: "restored" }]),
  );
  restartProbation(layer, name, skill.uid);
  return { ...skill, folder };
}

/** Brings back the archived skill of this name. Of two with the name, the project's comes first. */
export function restoreSkill(layers: Layers, name: string): Skill {
  return withSkillsLock(() => {
    const layer = layers.find(({ archive }) => folderNames(archive).includes(name));
    if (!layer) {
      const known = layers.flatMap(({ archive }) => folderNames(archive));
      throw new Refusal(
        `there is no archived skill ${name}.${didYouMean(name, known)} trimwrit skill list --archived shows them.`,
      );
    }
    const from = join(layer.archive, name);
    const skill = readSkill(layer, name, from);
    if (!skill) throw new Refusal(`trimwrit did not archive ${from}. Run trimwrit skill import, or move it by hand.`);
    return bringBack(layers, skill);
  });
}
