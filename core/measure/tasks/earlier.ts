// A rule that goes on its cases may have been covering for one that was deleted on tasks. Those tasks have a say.
import type { Check, Task } from "../../cases/task/task.ts";
import type { Target } from "../../host/client.ts";
import { isReliable } from "../plan.ts";
import type { TaskEvidence } from "./evidence.ts";
import { outcomeKey } from "./setting.ts";

const REFUTING_FAILURES = 3;
const MOST_RUNS = 5;

/** A run that is missing. */
export interface Replay {
  task: Task;
  changed: readonly Target[];
}

function outcomeOn(evidence: TaskEvidence, { task, changed }: Replay, check: Check): "holds" | "fails" | "open" {
  const seen = evidence.recordsOn(task, changed).map(({ outcomes }) => outcomes[outcomeKey(task, check, false)]);
  const [passes, failures] = ["followed", "broken"].map((kind) => seen.filter((one) => one === kind).length);
  if (isReliable({ passes: passes!, measured: passes! + failures! })) return "holds";
  if (failures! < REFUTING_FAILURES && seen.length < MOST_RUNS) return "open";
  return failures === 0 && seen.includes("no occasion") ? "holds" : "fails";
}

/** Why these files may not be left, or null, and the runs that would tell. A check that fails today too is no objection. */
export function earlierTasksOn(
  evidence: TaskEvidence,
  changed: readonly Target[],
): { why: string | null; missing: Replay[] } {
  const missing = new Map<Task, Replay>();
  for (const task of evidence.tasks.values()) {
    if (evidence.files.textKey(task, changed) === evidence.files.textKey(task, [])) continue;
    for (const check of task.checks.filter(({ rule }) => !evidence.units.has(rule))) {
      const after = outcomeOn(evidence, { task, changed }, check);
      const today = after === "fails" && outcomeOn(evidence, { task, changed: [] }, check);
      if (today === "holds") {
        const why = `not confirmed: the check of ${check.rule}, deleted earlier, fails on the files that would be left`;
        return { why, missing: [] };
      }
      if (after === "open" || today === "open") missing.set(task, { task, changed: today ? [] : changed });
    }
  }
  const why = "not confirmed yet on the tasks of earlier deletions; trimwrit trim runs them";
  return { why: missing.size > 0 ? why : null, missing: [...missing.values()] };
}
