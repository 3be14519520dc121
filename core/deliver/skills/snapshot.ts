import { join } from "@std/path";
import { entriesOf } from "../../base/store/folders.ts";
import { copyFolder, withSkillsLock } from "./folders.ts";
import type { Layers } from "./layers.ts";
import { liveSkills } from "./library.ts";
import { DEFAULT_LIMITS } from "./limits.ts";

/**
 * Copies the live learned skills to `<scope>/<name>` in a new private folder, and returns that folder. Only the newest
 * `keep` stay. A merge rewrites the skill that stays, and this is the way back to its old words.
 */
export function snapshot(layers: Layers, keep: number = DEFAULT_LIMITS.snapshots): string {
  return withSkillsLock(() => {
    const parent = join(layers[0].state, "snapshots");
    const earlier = (entriesOf(parent) ?? []).map(({ name }) => name).filter((name) => /^\d+$/.test(name));
    const folder = join(parent, String(Number(earlier.at(-1) ?? 0) + 1).padStart(6, "0"));
    Deno.mkdirSync(folder, { recursive: true });
    // No merge touches an edited skill, and a person may keep a key in one.
    for (const skill of liveSkills(layers).filter(({ edited }) => !edited)) {
      copyFolder(skill.folder, join(folder, skill.layer.scope, skill.name));
    }
    for (const name of earlier.reverse().slice(keep - 1)) Deno.removeSync(join(parent, name), { recursive: true });
    return folder;
  });
}
