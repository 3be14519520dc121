import { join } from "@std/path";
import { Refusal } from "../base/errors.ts";
import { didYouMean } from "../base/nearest.ts";
import { moveAll, withSkillsLock } from "./folders.ts";
import type { Layers } from "./layers.ts";
import { folderNames, readSkill, type Skill } from "./library.ts";
import { isTaken } from "./plan.ts";
import { record } from "./record.ts";
import { forgetStanding, startProbation } from "./standing.ts";

/** Moves an archived skill back, on a new probation. Of two with the name, the project's comes first. */
export function restoreSkill(layers: Layers, name: string): Skill {
  return withSkillsLock(() => {
    const layer = layers.find(({ archive }) => folderNames(archive).includes(name));
    if (!layer) {
      const known = layers.flatMap(({ archive }) => folderNames(archive));
      throw new Refusal(
        `there is no archived skill ${name}.${didYouMean(name, known)} trimwrit skill list --archived shows them.`,
      );
    }
    const [from, to] = [join(layer.archive, name), join(layer.skills, name)];
    const skill = readSkill(layer, name, from);
    if (!skill) throw new Refusal(`trimwrit did not archive ${from}. Run trimwrit skill import, or move it by hand.`);
    const holder = layers.find((layer) => isTaken(layer, name));
    if (holder) throw new Refusal(`a skill or command in ${holder.dir} is now called ${name}. Rename that one first.`);
    moveAll([[from, to]], () => record(layer, [{ skill, now: "live", reason: "restored" }]));
    forgetStanding(layer, name);
    startProbation(layer, name, skill.uid);
    return { ...skill, folder: to };
  });
}
