// The one way to measure. A strategy chooses runs of cases or tasks, and the session makes each in its place, pays for
// it through the spender, stores it as it ends, and stops at the budget, the cap, an outage or an interruption.
import { rounded } from "../base/numbers.ts";
import { utcStamp } from "../base/time.ts";
import type { Failure, RunResult } from "../host/client.ts";
import type { Calls, Cap, Spender } from "../host/spender.ts";
import type { History } from "./history.ts";
import type { Place, Request } from "./place.ts";
import { type Evidence, writeEvidence } from "./results_folder.ts";
import type { LazyWorkspace } from "./workspace/open.ts";

const PROBE_SECONDS = 30;

export interface Judged extends RunResult {
  /** Set when a judge was called. */
  judgeModel?: string;
}

/** One run of a case or a task, ready to be made. */
export interface Attempt<Run extends Judged> {
  /** The `case` of its line in the history. */
  name: string;
  /** Runs of one kind are expected to cost alike. */
  kind: string;
  /** What such a run has cost before, so that the cap knows a price from the first run on. */
  price?: number;
  request: Request;
  place: Place;
  judge(result: RunResult, calls: Calls): Promise<Run>;
  /** Its line in the history, less what the session knows of every run. */
  line(run: Run): object;
  evidence(run: Run): Evidence;
}

/** A way to choose runs. */
export interface Strategy<Order, Run extends Judged> {
  /** Nothing when there is none to start now. It is asked again when a run ends. An order may have to wait. */
  next(underWay: Order[]): Order | null | undefined;
  attempt(order: Order): Attempt<Run>;
  /** Told of each run once it is stored. */
  ended(run: Run, order: Order): void;
}

/** How many need no more runs. */
export interface RulesSettled {
  settled: number;
  all: number;
}

export interface SessionOptions {
  history: History;
  spender: Spender;
  workspace: LazyWorkspace;
  /** The `claude` program, for the record. */
  program: string;
  jobs: number;
  /** The most runs that it starts. */
  budget: number;
  saveEvidence: boolean;
  signal: AbortSignal;
  /** Told in words of each draft and run. */
  onStep(what: string, rules?: RulesSettled): void;
  /** For a caller whose budget spans several sessions. */
  onCount?(failure: Failure | null): void;
}

export class Session {
  readonly #startedAt = new Date();
  readonly cap: Cap;
  finished = 0;
  /** The finished runs that gave an answer to judge. */
  measured = 0;

  constructor(readonly options: SessionOptions) {
    this.cap = options.spender.cap;
  }

  get outage(): Failure | null {
    return this.options.spender.outage;
  }

  get halted(): boolean {
    return this.outage !== null || this.cap.reached || this.options.signal.aborted;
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
    this.options.onCount?.(failure);
  }

  /** Adds a line to the history, with what its run cost if it has one. */
  store(line: object, run?: RunResult): void {
    this.options.history.append([{
      ts: utcStamp(this.#startedAt),
      ...line,
      claude: this.options.program,
      cost_usd: rounded(run?.costUsd ?? 0, 6),
      ...run?.costIncomplete && { cost_incomplete: true },
      ...run?.failure?.outage && { stopped: "unmeasured" },
    }]);
  }

  /** Keeps up to `jobs` of the strategy's runs under way, until none can start and all have ended. */
  async follow<Order, Run extends Judged>(strategy: Strategy<Order, Run>): Promise<void> {
    const running = new Map<Order, Promise<void>>();
    const errors: unknown[] = [];
    const make = async (order: Order, attempt: Attempt<Run>): Promise<void> => {
      try {
        const run = await this.options.spender.spend(attempt.kind, (calls) => this.#run(attempt, calls));
        if (!run) return;
        this.#record(attempt, run);
        strategy.ended(run, order);
      } catch (error) {
        errors.push(error);
      } finally {
        running.delete(order);
      }
    };
    const startOne = (): boolean => {
      const order = strategy.next([...running.keys()]);
      if (!order) return false;
      const attempt = strategy.attempt(order);
      if (!this.#mayStart(attempt, running.size)) return false;
      running.set(order, make(order, attempt));
      return true;
    };
    try {
      while (true) {
        if (running.size < this.options.jobs && errors.length === 0 && startOne()) continue;
        if (running.size === 0) break;
        await Promise.race(running.values());
      }
    } finally {
      // Should the strategy throw, what is being paid for is still stored.
      await Promise.all(running.values());
    }
    if (errors.length > 0 && !this.options.signal.aborted) throw errors[0];
  }

  #mayStart({ kind, price = 0 }: Attempt<Judged>, underWay: number): boolean {
    this.cap.expect(price);
    return !this.options.spender.mustWait(kind) && underWay < this.left;
  }

  async #run<Run extends Judged>({ place, request, judge }: Attempt<Run>, calls: Calls): Promise<Run> {
    const run = await judge(await place.run(request, calls), calls);
    if (run.failure?.outage !== "server" || this.outage) return run;
    // One prompt can draw server errors by itself. A one-word question tells that from an outage.
    const model = run.judgeModel ?? request.model;
    const reply = await calls.ask({ prompt: "Reply with OK.", model, timeoutSeconds: PROBE_SECONDS });
    const failure = reply.failure ? run.failure : { reason: run.failure.reason };
    return { ...run, failure, costUsd: run.costUsd + reply.costUsd };
  }

  #record<Run extends Judged>({ name, line, evidence }: Attempt<Run>, run: Run): void {
    const { history, saveEvidence } = this.options;
    this.count(run.failure);
    if (!run.failure) this.measured++;
    const head = evidence(run);
    this.store(line(run), run);
    if (saveEvidence) writeEvidence(history.root, name, head, run.answer);
  }
}
