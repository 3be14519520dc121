import { messageOf } from "../base/errors.ts";
import { localStamp, utcStamp } from "../base/time.ts";
import type { Client, Failure } from "../host/client.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Targets } from "../measure/trial.ts";
import type { Review } from "../prune/review.ts";
import type { Refused } from "../rot/rot.ts";
import type { Damage } from "../store/jsonl.ts";
import type { Root } from "../store/root.ts";
import type { RepoTodo, Todo } from "./todo.ts";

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
}

/** What a job needs of its caller: the steps that show progress, or read the gates' logs. */
export interface JobServices {
  connect(): Promise<{ client: Client; model: string }>;
  /** As `run --decide --ablate rule`, within what the job has left. It charges each run, and fills in `todo`. */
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

  constructor(readonly options: JobOptions, readonly services: JobServices, readonly signal: AbortSignal) {
    const { distill, measure, budget } = options;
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
