import { messageOf } from "../../core/base/errors.ts";
import { localStamp, utcStamp } from "../../core/base/time.ts";
import type { Failure } from "../../core/host/client.ts";
import type { Todo } from "../../core/weekly/todo.ts";
import { outageText } from "../measuring/outage.ts";
import type { WeeklyInvocation } from "./flags.ts";

/** One run of `weekly`: the list so far, and the budget that all its steps share. */
export class Job {
  readonly todo: Todo;

  constructor(readonly invocation: WeeklyInvocation, readonly signal: AbortSignal) {
    const { distill, measure, budget } = invocation.flags;
    this.todo = {
      ...{ at: localStamp(), scan: null, archived: null, distilled: null, undistilled: 0, proposed: [], repos: [] },
      ...{ budget: distill || measure ? budget : 0, runs: 0, cost_usd: 0 },
      ...{ outage: null, interrupted: false, problems: [] },
    };
  }

  /** How many more runs may start. */
  get left(): number {
    return this.todo.outage ? 0 : this.todo.budget - this.todo.runs;
  }

  charge(costUsd: number, failure: Failure | null): void {
    this.todo.runs++;
    this.todo.cost_usd = Number((this.todo.cost_usd + costUsd).toFixed(6));
    if (!failure?.outage) return;
    const resets_at = failure.resetsAt ? utcStamp(failure.resetsAt) : null;
    this.todo.outage ??= { kind: failure.outage, message: outageText(failure), resets_at };
  }

  /** Whatever goes wrong in a step joins `problems`, and stops no other. After an interruption none starts. */
  async attempt(step: string, problems: string[], work: () => void | Promise<void>): Promise<void> {
    try {
      if (!this.signal.aborted) await work();
    } catch (error) {
      if (!this.signal.aborted) problems.push(`${step}: ${messageOf(error)}`);
    }
  }
}
