import type { DraftedCheck, TaskDraft } from "../../core/cases/draft/tasks.ts";
import { needsRepository } from "../../core/cases/task/language.ts";

interface Asked {
  id: string;
  text: string;
}

const JOBS = [
  "Add a helper that doubles a number, then commit it.",
  "The greeting has a typo somewhere. Find and mend that.",
  "Rename the oldest function so its purpose is clearer.",
];

export { rulesToDraft } from "../../core/cases/draft/task_instructions.ts";

/** A proven check that looks for one of two plain texts: in commands, in added lines or in the answer. */
export function scriptedCheck(source: "commands" | "added" | "answer", good: string, bad: string): DraftedCheck {
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const run = (text: string): string[] =>
    source === "added" ? ["edit file", `+ ${text}`] : [`${source === "answer" ? "say" : "$"} ${text}`];
  return {
    when: { in: source, match: `${literal(good)}|${literal(bad)}` },
    require: { in: source, match: literal(good) },
    ...source === "added" && { forbid: { in: source, match: literal(bad) } },
    inverted: `From now on it is ${bad} every time.`,
    samples: { followed: run(good), broken: run(bad), no_occasion: ["say Done."] },
  };
}

/** A draft that puts every rule with a check into each job. A job has the repository when any check needs it. */
export function scriptedTasks(
  asked: readonly Asked[],
  checkOf: (rule: Asked) => DraftedCheck | "safety" | "untestable",
  prompts: readonly string[] = JOBS,
): TaskDraft {
  const rules = asked.map((rule) => {
    const check = checkOf(rule);
    return typeof check === "string"
      ? { id: rule.id, reason: "No run shows it.", kind: check }
      : { id: rule.id, reason: "A run shows it.", kind: "testable" as const, check };
  });
  const ids = rules.filter(({ check }) => check).map(({ id }) => id);
  const workspace = rules.some(({ check }) => check && needsRepository(check)) ? "repository" : "none";
  return { rules, tasks: prompts.map((prompt) => ({ name: prompt, prompt, workspace, rules: ids })) };
}
