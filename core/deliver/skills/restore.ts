import { join } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { didYouMean } from "../../base/nearest.ts";
import { moveAll, withSkillsLock } from "./folders.ts";
import type { Layers } from "./layers.ts";
import { folderNames, readSkill, type Skill } from "./library.ts";
import { isTaken } from "./plan.ts";
import { record } from "./record.ts";
import { forgetStanding, startProbation } from "./standing.ts";

/** Moves an archived skill back, on a new probation. The caller holds the lock. */
export function bringBack(layers: Layers, skill: Skill): Skill {
  const { layer, name } = skill;
  const holder = layers.find((layer) => isTaken(layer, name));
  if (holder) throw new Refusal(`a skill or command in ${holder.dir} is now called ${name}. Rename that one first.`);
  const folder = join(layer.skills, name);
  moveAll([[skill.folder, folder]], () => record(layer, [{ skill, now: "live", reason: "restored" }]));
  forgetStanding(layer, name);
  startProbation(layer, name, skill.uid);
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
