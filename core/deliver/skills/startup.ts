// What a session is told of the learned skills when it starts.
import { excerpt } from "../../base/text.ts";
import type { Layers } from "./layers.ts";
import { liveSkills, type Skill } from "./library.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";

/** One line for each live skill, under its folder. Empty when there is none, or the index is suspended. */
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
