import type { Root } from "../../base/store/root.ts";
import type { Failure } from "../../host/client.ts";
import type { Calls } from "../../host/spender.ts";
import type { Task } from "../task/task.ts";
import { isNoDraft, MAX_TEXT } from "./draft.ts";
import type { TaskRule } from "./group.ts";
import { type Repair, taskPrompt, TASKS_JSON_SCHEMA } from "./task_instructions.ts";
import { readDraft, reviewDraft, type RuleDraft, type TaskDraft } from "./task_review.ts";

export { MIN_TASKS, type RuleDraft } from "./task_review.ts";

const SECONDS = 600;

export interface TasksRequest {
  root: Root;
  /** One group of `groupRules`, with no rule that is known to be a safety rule. */
  rules: readonly TaskRule[];
  /** From `outlineOf`. */
  outline: string;
}

export interface DraftedTasks {
  costUsd: number;
  /** Set when a call gave no answer. The rules that waited for it are not in `rules`, and may be drafted again. */
  failure: Failure | null;
  /** Proven, and not on disk yet. */
  tasks: Task[];
  /** By id. */
  rules: Map<string, RuleDraft>;
}

/** Asks once for a group's tasks, and once more for all that was at fault. Writes nothing. Rejects when aborted. */
export async function draftTasks(
  { root, rules: all, outline }: TasksRequest,
  calls: Pick<Calls, "ask">,
  model: string,
  signal: AbortSignal,
): Promise<DraftedTasks> {
  const result: DraftedTasks = { costUsd: 0, failure: null, tasks: [], rules: new Map() };
  const group = all.filter(({ text }) => text.length <= MAX_TEXT);
  for (const { id } of all.filter((rule) => !group.includes(rule))) {
    result.rules.set(id, { kind: "untestable", reason: "it is over 20,000 characters long" });
  }
  const ask = async (repair?: Repair): Promise<TaskDraft | null> => {
    const prompt = taskPrompt(group, outline, repair);
    const { costUsd, text, failure } = await calls.ask({
      prompt,
      model,
      timeoutSeconds: SECONDS,
      schema: TASKS_JSON_SCHEMA,
    });
    result.costUsd += costUsd;
    if (failure !== null && !isNoDraft(failure)) result.failure = failure;
    return result.failure ? null : readDraft(text);
  };
  const first = group.length > 0 ? await ask() : null;
  if (first === null) return result;
  let review = await reviewDraft(root, group, first, signal);
  const faults = [...review.rules].flatMap(([id, rule]) =>
    rule.kind === "rejected" || rule.kind === "few"
      ? [{ id, fault: rule.reason, check: first.rules.findLast((entry) => entry.id === id)?.check }]
      : []
  );
  const isFaulty = (id: string): boolean => faults.some((fault) => fault.id === id);
  const second = faults.length > 0 ? await ask({ faults, tasks: review.accepted }) : null;
  if (second !== null) {
    // What was sound stays as it was, whatever the repair says of it.
    const rules = [...first.rules, ...second.rules.filter(({ id }) => isFaulty(id))];
    review = await reviewDraft(root, group, { rules, tasks: [...first.tasks, ...second.tasks] }, signal);
  }
  for (const [id, rule] of review.rules) if (!result.failure || !isFaulty(id)) result.rules.set(id, rule);
  return { ...result, tasks: review.tasks };
}
