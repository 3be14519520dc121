// The one place that calls a `Client`, and so the one place that spends money.
import { delay } from "@std/async/delay";
import { dollars } from "../base/numbers.ts";
import type {
  Answer,
  AskRequest,
  AskResult,
  Client,
  Failure,
  RunRequest,
  RunResult,
  Spend,
  SpendingUnit,
} from "./client.ts";

/** The default caps, in dollars: for measuring, for distilling, and for a draft or a reflection. */
export const DEFAULT_USD = { measuring: 15, distilling: 5, question: 2 } as const;

/** How long one command waits for per-minute limits, in all. */
const PATIENCE_SECONDS = 600;

/** What a run is allowed by default, and what a call that was cut short is taken to cost while no price is known. */
export const PER_RUN: Record<SpendingUnit, number> = { dollars: 0.25, tokens: 100_000 };

/** For people. */
export function amountIn(unit: SpendingUnit, amount: number): string {
  return unit === "dollars" ? dollars(amount) : `${Math.round(amount).toLocaleString("en-US")} tokens`;
}

const QUESTION = "a question";

/** A command's cap, and what it has used. The spenders of several projects may share one. */
export class Cap {
  /** In `unit`, as `limit` and `dearest` are. */
  used = 0;
  /** The most that one piece of work has cost, or is expected to. */
  dearest = 0;
  /** Whether a call was cut short, so that `used` holds an estimate. */
  incomplete = false;
  /** Whether work was left undone for lack of money. */
  reached = false;
  waitedSeconds = 0;

  constructor(
    readonly limit: number,
    readonly patienceSeconds: number = PATIENCE_SECONDS,
    readonly unit: SpendingUnit = "dollars",
  ) {}

  get costUsd(): number {
    return this.unit === "dollars" ? this.used : 0;
  }

  /** Takes note of what the next piece cost in an earlier call. */
  expect(amount: number): void {
    this.dearest = Math.max(this.dearest, amount);
  }

  /** A price is known only afterwards, so each piece is taken to cost as much as the dearest so far. */
  covers(pieces: number): boolean {
    return this.used + pieces * this.dearest <= this.limit + 1e-9;
  }

  /** The total, for people. */
  get total(): string {
    return amountIn(this.unit, this.used) + (this.incomplete ? " (incomplete: a call was cut short)" : "");
  }
}

/** The model, as one piece of work is lent it. Every call is counted. */
export interface Calls {
  run(request: RunRequest): Promise<RunResult>;
  ask(request: AskRequest): Promise<AskResult>;
}

export interface SpenderOptions {
  client: Client;
  /** The model that the command was asked to use. */
  model: string;
  cap: Cap;
  signal: AbortSignal;
  /** Told once, before the first call, who pays for what. */
  onStatement(text: string): void;
  /** Told each second of a wait for a per-minute limit, down to 0. */
  onWait?(secondsLeft: number, seconds: number): void;
}

export class Spender {
  readonly cap: Cap;
  readonly model: string;
  /** What ended the spending, other than the cap. */
  outage: Failure | null = null;
  readonly #options: SpenderOptions;
  readonly #priced = new Set<string>();
  readonly #underWay: string[] = [];
  #statement: Promise<void> | null = null;
  #pause: Promise<void> | null = null;

  constructor(options: SpenderOptions) {
    this.#options = options;
    this.cap = options.cap;
    this.model = options.model;
  }

  /** Names the account, provider, model and cap, once. Free. Refuses when no call could be made. */
  announce(): Promise<void> {
    const { client, cap, model, signal, onStatement } = this.#options;
    return this.#statement ??= (async () => {
      const payer = await client.payer?.(signal);
      const paid = payer ? ` through ${payer.provider}, paid by ${payer.account}` : "";
      onStatement(`Calls go to ${model}${paid}. The cap is ${amountIn(cap.unit, cap.limit)}.`);
    })();
  }

  /** Whether no more work can start. Ask only when there is work to do, since a lack of money is recorded. */
  isSpent(): boolean {
    this.cap.reached ||= !this.cap.covers(1);
    return this.cap.reached || this.outage !== null;
  }

  /** Whether work of this kind has to wait for some that is under way. Until a kind has a price, it goes alone. */
  mustWait(kind: string): boolean {
    if (this.#underWay.length === 0) return false;
    return [kind, ...this.#underWay].some((each) => !this.#priced.has(each)) ||
      !this.cap.covers(this.#underWay.length + 1);
  }

  /**
   * Pays for one piece of work, such as a run with its judges. Pieces of one `kind` are expected to cost alike. Null,
   * with nothing spent, when it may not start.
   */
  async spend<T>(kind: string, work: (calls: Calls) => Promise<T>): Promise<T | null> {
    if (this.isSpent() || this.mustWait(kind)) return null;
    const { client, signal } = this.#options;
    const piece = { used: 0, whole: true };
    this.#underWay.push(kind);
    try {
      const answer: Answer = { text: "", toolCalls: [], created: new Map() };
      const result = await work({
        run: (request) => this.#call(piece, () => client.run(request, signal), { answer }, request.beforeRetry),
        ask: (request) => this.#call(piece, () => client.ask(request, signal), { text: "" }),
      });
      if (piece.whole) this.#priced.add(kind);
      return result;
    } finally {
      this.#underWay.splice(this.#underWay.indexOf(kind), 1);
      this.cap.expect(piece.used);
    }
  }

  /** Pays for one question. The client is told what is left, and stops after a turn that crosses it. */
  async ask(request: AskRequest): Promise<AskResult> {
    const { unit, limit, used } = this.cap;
    const maxUsd = unit === "dollars" ? limit - used : undefined;
    const failure = this.outage ?? { reason: `another call could pass the cap of ${amountIn(unit, limit)}` };
    return await this.spend(QUESTION, (calls) => calls.ask({ ...request, maxUsd })) ??
      { text: "", failure, costUsd: 0, modelUsage: {} };
  }

  /** Makes the call, again after each per-minute limit. The result has the cost of all its tries. */
  async #call<Body>(
    piece: { used: number; whole: boolean },
    call: () => Promise<Body & Spend & { failure: Failure | null }>,
    empty: Body,
    beforeRetry?: () => Promise<void>,
  ): Promise<Body & Spend & { failure: Failure | null }> {
    await this.announce();
    for (let costUsd = 0;;) {
      await this.#pause;
      this.#options.signal.throwIfAborted();
      if (this.outage) return { ...empty, costUsd, modelUsage: {}, failure: this.outage };
      const result = await call().catch((error) => {
        this.cap.incomplete ||= this.#options.signal.aborted;
        throw error;
      });
      const { failure } = result;
      const charged = this.#charge(result, failure);
      if (this.cap.unit === "dollars") costUsd += charged;
      piece.used += charged;
      if (failure?.retryAfterSeconds !== undefined && this.cap.covers(0) && this.#wait(failure.retryAfterSeconds)) {
        await beforeRetry?.();
        continue;
      }
      piece.whole &&= !result.costIncomplete && !failure?.outage;
      // A server error may be one prompt's own, which is for the caller to find out.
      if (failure?.outage && failure.outage !== "server") this.outage ??= failure;
      return { ...result, costUsd };
    }
  }

  #charge({ costUsd, tokens = 0, costIncomplete }: Spend, failure: Failure | null): number {
    const reported = this.cap.unit === "dollars" ? costUsd : tokens;
    // A request that the API turned away was not billed, so only what came before it counts.
    const cutShort = costIncomplete === true && (!failure?.outage || failure.outage === "overage");
    const charged = cutShort ? Math.max(reported, this.cap.dearest) || PER_RUN[this.cap.unit] : reported;
    this.cap.incomplete ||= cutShort;
    this.cap.used += charged;
    return charged;
  }

  /** Holds back every call for so long, or joins the wait that has begun. False when that would pass the bound. */
  #wait(asked: number): boolean {
    if (this.#pause) return true;
    const { cap, signal, onWait } = this.#options;
    const seconds = Math.max(1, Math.ceil(asked));
    if (cap.waitedSeconds + seconds > cap.patienceSeconds) return false;
    cap.waitedSeconds += seconds;
    this.#pause = (async () => {
      for (let left = seconds; left > 0 && !signal.aborted; left--) {
        onWait?.(left, seconds);
        await delay(1000, { signal }).catch(() => {});
      }
      onWait?.(0, seconds);
    })().finally(() => this.#pause = null);
    return true;
  }
}
