import type { Client, Failure } from "../host/client.ts";
import type { Root } from "../store/root.ts";
import { saveEvidence } from "./evidence.ts";
import type { Conditions } from "./keys.ts";
import { makeRun, type Order, type Run } from "./run.ts";

const PROBE_SECONDS = 30;

export interface RunnerOptions {
  root: Root;
  client: Client;
  /** The `claude` program, for the record. */
  program: string;
  conditions: Conditions;
  jobs: number;
  saveEvidence: boolean;
  signal: AbortSignal;
  onRun(run: Run, runner: Runner): void;
}

/** Makes the runs of one invocation, and keeps its totals. It starts no more after an outage or an interruption. */
export class Runner {
  readonly startedAt: Date = new Date();
  finished = 0;
  costUsd = 0;
  outage: Failure | null = null;

  constructor(readonly options: RunnerOptions) {}

  get halted(): boolean {
    return this.outage !== null || this.options.signal.aborted;
  }

  /**
   * Makes the runs, several at once, and hands `keep` those that finished, in the order given. It does so whatever
   * ends the work, a full disk included, since they are paid for.
   */
  async perform(orders: readonly Order[], keep: (runs: Run[]) => void): Promise<void> {
    const runs: (Run | undefined)[] = [];
    const errors: unknown[] = [];
    const queue = orders.entries();
    const work = async (): Promise<void> => {
      for (const [position, order] of queue) {
        if (this.halted || errors.length > 0) return;
        const { client, conditions, signal } = this.options;
        await this.#finish(runs[position] = await makeRun(order, client, conditions, signal));
      }
    };
    const workers = Array.from({ length: Math.min(this.options.jobs, orders.length) }, work);
    await Promise.all(workers.map((worker) => worker.catch((error) => errors.push(error))));
    keep(runs.filter((run) => run !== undefined));
    if (errors.length > 0 && !this.options.signal.aborted) throw errors[0];
  }

  async #finish(run: Run): Promise<void> {
    if (run.failure?.outage === "server" && !this.outage && await this.#serverAnswers(run)) {
      run.failure = { reason: run.failure.reason };
    }
    if (run.failure?.outage) this.outage ??= run.failure;
    this.finished++;
    this.costUsd += run.costUsd;
    if (this.options.saveEvidence) saveEvidence(this.options.root, run, this.options.conditions);
    this.options.onRun(run, this);
  }

  /** One case can draw server errors by itself. A one-word question tells that from an outage. */
  async #serverAnswers(run: Run): Promise<boolean> {
    const { client, conditions, signal } = this.options;
    const model = run.judgeUsage ? conditions.judgeModel : conditions.model;
    const reply = await client.ask({ prompt: "Reply with OK.", model, timeoutSeconds: PROBE_SECONDS }, signal);
    run.costUsd += reply.costUsd;
    return reply.failure === null;
  }
}
