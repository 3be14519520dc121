import type { Failure } from "../host/client.ts";
import type { Calls, Spender } from "../host/spender.ts";
import type { Root } from "../base/store/root.ts";
import { saveEvidence } from "./evidence.ts";
import { storedPrices } from "./prices.ts";
import { makeRun, type Order, type Run } from "./run.ts";

const PROBE_SECONDS = 30;

export interface RunnerOptions {
  root: Root;
  spender: Spender;
  /** The `claude` program, for the record. */
  program: string;
  jobs: number;
  /** The most runs that it starts. */
  budget: number;
  saveEvidence: boolean;
  signal: AbortSignal;
  onRun(run: Run, runner: Runner): void;
}

/** Makes the runs of one invocation, and counts them. It starts no more after an outage or an interruption. */
export class Runner {
  readonly startedAt: Date = new Date();
  finished = 0;
  /** The finished runs that gave an answer to grade. */
  measured = 0;
  #priceOf: ReturnType<typeof storedPrices> | undefined;

  constructor(readonly options: RunnerOptions) {}

  get costUsd(): number {
    return this.options.spender.cap.costUsd;
  }

  get used(): number {
    return this.options.spender.cap.used;
  }

  get outage(): Failure | null {
    return this.options.spender.outage;
  }

  get halted(): boolean {
    return this.outage !== null || this.options.spender.cap.reached || this.options.signal.aborted;
  }

  /** How many more runs may start. */
  get left(): number {
    const { budget, spender, signal } = this.options;
    return this.finished >= budget || spender.isSpent() || signal.aborted ? 0 : budget - this.finished;
  }

  /** Counts a finished run or draft against the budget. */
  count(failure: Failure | null): void {
    if (failure?.outage) this.options.spender.outage ??= failure;
    this.finished++;
  }

  /** Makes the runs, several at once, and has `store` each as it ends. Returns those that did, in the order given. */
  async perform(orders: readonly Order[], store: (run: Run) => void): Promise<Run[]> {
    const { spender, jobs, signal } = this.options;
    const runs: (Run | undefined)[] = [];
    const errors: unknown[] = [];
    const running = new Set<Promise<unknown>>();
    for (const [position, order] of orders.entries()) {
      const kind = order.trial.case.name;
      this.#priceOf ??= storedPrices(this.options.root);
      spender.cap.expect(this.#priceOf(kind, order.trial.conditions.model));
      const mustWait = (): boolean =>
        spender.mustWait(kind) || running.size >= Math.min(jobs, this.options.budget - this.finished);
      while (running.size > 0 && mustWait()) await Promise.race(running);
      if (this.left === 0 || errors.length > 0) break;
      const work: Promise<unknown> = spender.spend(kind, (calls) => this.#make(order, calls))
        .then((run) => run && this.#finish(runs[position] = run, store))
        .catch((error) => errors.push(error))
        .finally(() => running.delete(work));
      running.add(work);
    }
    await Promise.all(running);
    if (errors.length > 0 && !signal.aborted) throw errors[0];
    return runs.filter((run) => run !== undefined);
  }

  /** One prompt can draw server errors by itself. A one-word question tells that from an outage. */
  async tellFromOutage(run: Pick<Run, "failure" | "costUsd">, model: string, calls: Calls): Promise<void> {
    if (run.failure?.outage !== "server" || this.outage) return;
    const reply = await calls.ask({ prompt: "Reply with OK.", model, timeoutSeconds: PROBE_SECONDS });
    run.costUsd += reply.costUsd;
    if (!reply.failure) run.failure = { reason: run.failure.reason };
  }

  async #make(order: Order, calls: Calls): Promise<Run> {
    const run = await makeRun(order, calls, this.options.signal);
    const { conditions } = run.trial;
    await this.tellFromOutage(run, run.judgeUsage ? conditions.judgeModel : conditions.model, calls);
    return run;
  }

  #finish(run: Run, store: (run: Run) => void): void {
    this.count(run.failure);
    if (!run.failure) this.measured++;
    store(run);
    if (this.options.saveEvidence) saveEvidence(this.options.root, run);
    this.options.onRun(run, this);
  }
}
