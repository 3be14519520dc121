import { sha256 } from "../../base/hash.ts";
import { privacyIn } from "../../base/store/private.ts";
import { type Root, withRootLock } from "../../base/store/root.ts";
import { groupRules, type TaskRule } from "../../cases/draft/group.ts";
import { type DraftedTasks, draftTasks } from "../../cases/draft/tasks.ts";
import { writeTask } from "../../cases/task/task.ts";
import { isOverruled } from "../../rules/remove/safety.ts";
import { adoptUnit } from "../../rules/units/adopt.ts";
import { wordsHash } from "../../rules/units/fingerprint.ts";
import type { Unit } from "../../rules/units/units.ts";
import type { Runner } from "../runner.ts";
import { draftNote } from "./evidence.ts";

const NO_BUDGET = "the budget has ended";

/** The units of one drafting call. */
export type Group = (TaskRule & { unit: Unit })[];

/** The most tokens first. Units whose draft was rejected before come after all the others. */
export function groupUnits(root: Root, units: readonly Unit[]): Group[] {
  const isPrivate = privacyIn(root);
  const tokens = (group: Group): number => group.reduce((sum, { unit }) => sum + unit.tokens, 0);
  return [false, true].flatMap((wasRejected) => {
    const rules = units.filter((unit) => (draftNote(unit)?.kind === "rejected") === wasRejected).map((unit) => {
      const { id, text, headings, file } = unit;
      const marks = { private: isPrivate(file.path), notSafety: isOverruled(unit) };
      return { id, text, headings, words: wordsHash(text), file: file.name, ...marks, unit };
    });
    return (groupRules(rules) as Group[]).sort((a, b) => tokens(b) - tokens(a));
  });
}

/** The draft and its repair count as a run each. Writes nothing. Null when the spending has ended. */
export function payForDraft(runner: Runner, group: readonly TaskRule[], outline: string): Promise<DraftedTasks | null> {
  const { root, spender, signal } = runner.options;
  return spender.spend("a draft", (calls) =>
    draftTasks(
      { root, rules: group, outline },
      {
        async ask(request) {
          if (runner.left === 0) return { text: "", failure: { reason: NO_BUDGET }, costUsd: 0, modelUsage: {} };
          const reply = await calls.ask(request);
          runner.count(reply.failure);
          return reply;
        },
      },
      spender.model,
      signal,
    ));
}

/**
 * Pays for a group's tasks, and stores them and the reason of each unit that has none.
 * Returns the names of the tasks, or null when the spending has ended.
 */
export async function draftGroup(runner: Runner, group: Group, outline: string): Promise<string[] | null> {
  const { root } = runner.options;
  const drafted = await payForDraft(runner, group, outline);
  if (!drafted) return null;
  const { tasks, rules, failure } = drafted;
  const isOwnFailure = failure !== null && failure.reason !== NO_BUDGET && !runner.outage;
  withRootLock(root, () => {
    for (const task of tasks) writeTask(task);
    for (const { unit } of group) {
      const outcome = rules.get(unit.id) ?? (isOwnFailure ? { kind: "rejected" as const, ...failure } : null);
      if (outcome?.kind === "tasks") adoptUnit(root, unit);
      else if (outcome) {
        const kind = outcome.kind === "few" ? "rejected" : outcome.kind;
        adoptUnit(root, unit, { details: { draft: { kind, reason: outcome.reason, sha256: sha256(unit.text) } } });
      }
    }
  });
  return tasks.map(({ name }) => name);
}
