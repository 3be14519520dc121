// A learned skill by its rule, for `rule retire` and `rule restore`. Its words are a folder, and no block in a file.
import { join } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { entriesOf } from "../../base/store/folders.ts";
import type { Rule } from "../../rules/ledger/rule.ts";
import type { Listed } from "../../rules/catalog.ts";
import { archiveMoves, moveAll, withSkillsLock } from "./folders.ts";
import { isSkillName, type Layer, type Layers } from "./layers.ts";
import { isolated, readSkill, type Skill, type Trouble } from "./library.ts";
import { record, rulesOf } from "./record.ts";
import { bringBack } from "./restore.ts";
import { forgetStanding, startProbation } from "./standing.ts";

export function isLearnedSkill({ origin, delivery }: Rule): boolean {
  return origin === "learned" && delivery === "skill";
}

/** The rule as its layer's ledger has it, which in a worktree is not the ledger at hand. */
function placeOf(layers: Layers, { rule, name: id }: Listed): { layer: Layer; rule: Rule; name: string } {
  const layer = layers.find(({ scope }) => scope === rule.scope);
  const name = rule.target?.split("/").at(-2) ?? "";
  if (!layer || !isSkillName(name)) throw new Refusal(`${id} is no skill of this project. Run this in its own.`);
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
export function retireLearned(layers: Layers, listed: Listed, reason: string, apply: boolean): Skill | null {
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
    if (skill) forgetStanding(layer, name);
    return skill;
  });
}

/** Makes the rule's skill live again, on a new probation. */
export function restoreLearned(layers: Layers, listed: Listed): Skill {
  return withSkillsLock(() => {
    const { layer, rule: { uid, status }, name } = placeOf(layers, listed);
    const live = findIn(layer.skills, layer, name, uid);
    if (!live) {
      const archived = findIn(layer.archive, layer, name, uid);
      if (archived) return bringBack(layers, archived);
      throw new Refusal(`${name} is not in ${layer.archive}. Put its folder back there, then run this again.`);
    }
    if (status !== "removed") throw new Refusal(`${listed.name} is ${status}, and has no removal to take back.`);
    record(layer, [{ skill: live, now: "live", reason: "restored" }]);
    forgetStanding(layer, live.name);
    startProbation(layer, live.name, uid);
    return live;
  });
}
