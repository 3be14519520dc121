import { messageOf } from "../../core/base/errors.ts";
import { utcStamp } from "../../core/base/time.ts";
import type { Failure } from "../../core/host/client.ts";
import { Cap } from "../../core/host/spender.ts";
import { emptyTodo, type Todo } from "../../core/upkeep/weekly/todo.ts";
import { outageText } from "../measuring/outage.ts";
import type { WeeklyInvocation } from "./flags.ts";

/** One run of `weekly`: the list so far, and the budget that all its steps share. */
export class Job {
  readonly todo: Todo;
  readonly cap: Cap;

  constructor(readonly invocation: WeeklyInvocation, readonly signal: AbortSignal) {
    const { distill, measure, budget, "max-usd": maxUsd } = invocation.flags;
    this.cap = new Cap(maxUsd);
    this.todo = emptyTodo(distill || measure ? budget : 0, maxUsd);
  }

  /** How many more runs may start. */
  get left(): number {
    return this.todo.outage || !this.cap.covers(1) ? 0 : this.todo.budget - this.todo.runs;
  }

  count(failure: Failure | null): void {
    this.todo.runs++;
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
