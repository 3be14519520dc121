// Which learned skills stay. Time is counted in requests, so a closed laptop ages nothing.
import { join } from "@std/path";
import { statOf } from "../../base/store/paths.ts";
import { compareText } from "../../base/text.ts";
import type { Rule } from "../../rules/ledger/rule.ts";
import { archiveMoves, moveAll, record, rulesOf, withSkillsLock } from "./changes.ts";
import { countsPath } from "./counters.ts";
import type { Layer, Layers } from "./layers.ts";
import { folderNames, isolated, liveSkills, readSkill, type Skill, type Trouble } from "./library.ts";
import type { Limits } from "./limits.ts";
import { resetCounts, startProbation } from "./probation.ts";

export const STATES = {
  "edited": "edited by hand, so it is yours",
  "pinned": "pinned",
  "retired": "its rule was retired",
  "probation": "on probation",
  "unused": "never used or viewed",
  "suspended": "never used or viewed, but graduation is suspended",
  "viewed": "viewed, never used",
  "used": "in use",
  "crowded": "among the least used of a full pool",
} as const;
export type State = keyof typeof STATES;

interface Judged {
  skill: Skill;
  /** Missing when the ledger has not heard of the skill, as when only its folder was copied. */
  rule: Rule | undefined;
  state: State;
  archive: boolean;
}

export interface Review {
  layers: Layers;
  skills: Judged[];
  troubles: Trouble[];
}

function stateOf(skill: Skill, rule: Rule | undefined, limits: Limits): State {
  if (skill.edited) return "edited";
  if (rule?.status === "pinned") return "pinned";
  // Archiving forgets the anchor, so a removed rule whose skill has none was moved back by hand.
  if (rule?.status === "removed" && skill.anchor !== null) return "retired";
  if (skill.age < limits[`probation_${skill.layer.scope}`]) return "probation";
  if (skill.uses > 0) return "used";
  return skill.views > 0 ? "viewed" : limits.graduation_suspended ? "suspended" : "unused";
}

function reviewLayer(layer: Layer, limits: Limits, troubles: Trouble[]): Judged[] {
  const skills = liveSkills([layer], troubles);
  if (skills.length === 0) return [];
  const rules = rulesOf(layer);
  const judged = skills.map((skill): Judged => {
    const rule = rules.get(skill.uid);
    const state = stateOf(skill, rule, limits);
    return { skill, rule, state, archive: state === "unused" || state === "retired" };
  });
  const bestFirst = judged.filter(({ state }) => state === "used")
    .sort(({ skill: a }, { skill: b }) => b.uses * a.age - a.uses * b.age || compareText(b.name, a.name));
  for (const loser of bestFirst.slice(limits[`capacity_${layer.scope}`])) {
    Object.assign(loser, { state: "crowded", archive: true });
  }
  return judged;
}

/** Judges every live learned skill, and changes nothing. */
export function reviewSkills(layers: Layers, limits: Limits): Review {
  const troubles: Trouble[] = [];
  return { layers, skills: layers.flatMap((layer) => reviewLayer(layer, limits, troubles)), troubles };
}

/** Whether `applyReview` has anything to do for this skill. */
export function needsAction({ skill, rule, archive }: Judged): boolean {
  return archive || skill.anchor === null || rule === undefined;
}

/** A pull or a person can archive a skill too, and it must not come back with its old clock. */
function forgetArchived(layer: Layer): void {
  const archived = new Set(folderNames(layer.archive));
  for (const name of folderNames(countsPath(layer, "")).filter((name) => archived.has(name))) {
    withSkillsLock(() => statOf(join(layer.skills, name)) ?? resetCounts(layer, name));
  }
}

/** Returns whether the skill was archived. */
function applyOne({ skill: seen, rule, state, archive }: Judged): boolean {
  const { layer, name } = seen;
  // Another session may have moved, changed or used it since the review.
  const skill = readSkill(layer, name);
  const facts = (one: Skill): string =>
    [one.sidecar.trimwrit?.sha256, one.edited, one.anchor, one.uses, one.views].join();
  if (skill === null || facts(skill) !== facts(seen)) return false;
  if (archive) {
    const numbers = { requests: skill.age, uses: skill.uses, views: skill.views };
    moveAll(archiveMoves(layer, name), () => {
      if (state !== "retired") record(layer, [{ skill, now: "archived", reason: STATES[state], numbers }]);
    });
    resetCounts(layer, name);
    return true;
  }
  if (!rule || rule.status === "removed") record(layer, [{ skill, now: "live", reason: "found among the skills" }]);
  if (skill.anchor === null) startProbation(layer, name, skill.uid);
  return false;
}

/**
 * Archives what the review says, and starts the probation of skills that were moved back or came with a clone.
 * `troubles` has those of the review too.
 */
export function applyReview(review: Review): { archived: Skill[]; troubles: Trouble[] } {
  const troubles = [...review.troubles];
  const archived = review.skills.filter(needsAction).filter((judged) =>
    isolated(troubles, judged.skill.layer, judged.skill.name, () => withSkillsLock(() => applyOne(judged)))
  );
  review.layers.forEach(forgetArchived);
  return { archived: archived.map(({ skill }) => skill), troubles };
}
