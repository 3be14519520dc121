import { messageOf } from "../../base/errors.ts";
import { utcStamp } from "../../base/time.ts";
import type { Failure } from "../../host/client.ts";
import { Cap, type Spender } from "../../host/spender.ts";
import type { Ledger } from "../../rules/ledger/ledger.ts";
import type { Targets } from "../../measure/trial.ts";
import type { Review } from "../../measure/prune/review.ts";
import type { Refused } from "../../inspect/rot/rot.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import type { Root } from "../../base/store/root.ts";
import { emptyTodo, type RepoTodo, type Todo } from "./todo.ts";

export interface JobOptions {
  /** Where the job was started. */
  root: Root;
  /** The folders to search for repositories, absolute. */
  roots: readonly string[];
  /** The rule files of each. */
  target: string | undefined;
  distill: boolean;
  measure: boolean;
  apply: boolean;
  budget: number;
  maxUsd: number;
}

/** What a job needs of its caller: the steps that show progress, or read the gates' logs. */
export interface JobServices {
  spender(cap: Cap): Promise<Spender>;
  /** As `run --decide --ablate rule`, within what the job has left. It counts each run, and fills in `todo`. */
  measure(job: Job, root: Root, todo: RepoTodo): Promise<void>;
  /** As `prune --results --inert-only`, changing nothing. */
  review(ledger: Ledger, targets: Targets): Promise<Review>;
  refusals(root: Root): Promise<Refused[]>;
  outageText(failure: Failure): string;
  warnDamage(damage: readonly Damage[]): void;
}

/** One run of `weekly`: the list so far, and the budget that all its steps share. */
export class Job {
  readonly todo: Todo;
  readonly cap: Cap;

  constructor(readonly options: JobOptions, readonly services: JobServices, readonly signal: AbortSignal) {
    this.cap = new Cap(options.maxUsd);
    this.todo = emptyTodo(options.distill || options.measure ? options.budget : 0, options.maxUsd);
  }

  /** How many more runs may start. */
  get left(): number {
    return this.todo.outage || !this.cap.covers(1) ? 0 : this.todo.budget - this.todo.runs;
  }

  count(failure: Failure | null): void {
    this.todo.runs++;
    if (!failure?.outage) return;
    const resets_at = failure.resetsAt ? utcStamp(failure.resetsAt) : null;
    this.todo.outage ??= { kind: failure.outage, message: this.services.outageText(failure), resets_at };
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
