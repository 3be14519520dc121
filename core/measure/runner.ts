import type { Client, Failure } from "../host/client.ts";
import type { Root } from "../store/root.ts";
import { saveEvidence } from "./evidence.ts";
import { makeRun, type Order, type Run } from "./run.ts";

const PROBE_SECONDS = 30;

export interface RunnerOptions {
  root: Root;
  client: Client;
  /** The `claude` program, for the record. */
  program: string;
  jobs: number;
  /** The most runs that it starts. */
  budget: number;
  maxUsd: number;
  saveEvidence: boolean;
  signal: AbortSignal;
  onRun(run: Run, runner: Runner): void;
}

/** Makes the runs of one invocation, and keeps its totals. It starts no more after an outage or an interruption. */
export class Runner {
  readonly startedAt: Date = new Date();
  finished = 0;
  /** The finished runs that gave an answer to grade. */
  measured = 0;
  costUsd = 0;
  outage: Failure | null = null;
  outOfMoney = false;
  #dearest: number | null = null;

  constructor(readonly options: RunnerOptions) {}

  get halted(): boolean {
    return this.outage !== null || this.outOfMoney || this.options.signal.aborted;
  }

  /** How many more runs may start. */
  get left(): number {
    this.outOfMoney ||= this.finished < this.options.budget && !this.#affords(1);
    return this.halted ? 0 : this.options.budget - this.finished;
  }

  /** Counts a finished model call against the budget and the cap. */
  charge(costUsd: number, failure: Failure | null): void {
    if (failure?.outage) this.outage ??= failure;
    this.finished++;
    this.costUsd += costUsd;
    this.#dearest = Math.max(this.#dearest ?? 0, costUsd);
  }

  /**
   * Makes the runs, several at once, and hands `keep` those that finished, in the order given. It does so whatever
   * ends the work, a full disk included, since they are paid for.
   */
  async perform(orders: readonly Order[], keep: (runs: Run[]) => void): Promise<void> {
    const { client, jobs, signal } = this.options;
    const runs: (Run | undefined)[] = [];
    const errors: unknown[] = [];
    const running = new Set<Promise<unknown>>();
    const mustWait = (): boolean => running.size >= Math.min(jobs, this.left) || !this.#affords(running.size + 1);
    for (const [position, order] of orders.entries()) {
      while (running.size > 0 && mustWait()) await Promise.race(running);
      if (this.left === 0 || errors.length > 0) break;
      const work: Promise<unknown> = makeRun(order, client, signal)
        .then((run) => this.#finish(runs[position] = run))
        .catch((error) => errors.push(error))
        .finally(() => running.delete(work));
      running.add(work);
    }
    await Promise.all(running);
    keep(runs.filter((run) => run !== undefined));
    if (errors.length > 0 && !signal.aborted) throw errors[0];
  }

  /** A run's price is known only afterwards, so each is taken to cost as much as the dearest so far. */
  #affords(runs: number): boolean {
    const { maxUsd } = this.options;
    if (this.#dearest === null) return runs === 1 || maxUsd === Infinity;
    return this.costUsd + runs * this.#dearest <= maxUsd + 1e-9;
  }

  async #finish(run: Run): Promise<void> {
    if (run.failure?.outage === "server" && !this.outage && await this.#serverAnswers(run)) {
      run.failure = { reason: run.failure.reason };
    }
    this.charge(run.costUsd, run.failure);
    if (!run.failure) this.measured++;
    if (this.options.saveEvidence) saveEvidence(this.options.root, run);
    this.options.onRun(run, this);
  }

  /** One case can draw server errors by itself. A one-word question tells that from an outage. */
  async #serverAnswers(run: Run): Promise<boolean> {
    const { conditions } = run.trial;
    const model = run.judgeUsage ? conditions.judgeModel : conditions.model;
    const question = { prompt: "Reply with OK.", model, timeoutSeconds: PROBE_SECONDS };
    const reply = await this.options.client.ask(question, this.options.signal);
    run.costUsd += reply.costUsd;
    return reply.failure === null;
  }
}
