// The start and the end of any command that spends.
import { twoPlaces } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import type { Client } from "../../core/host/client.ts";
import { amountIn, Cap, Spender } from "../../core/host/spender.ts";
import { checkStorable, measuringAlone } from "../../core/measure/results_folder.ts";
import type { Run } from "../../core/measure/run.ts";
import { Runner, type RunnerOptions } from "../../core/measure/runner.ts";
import { askYes } from "../ask.ts";
import type { Invocation } from "../command.ts";
import { note } from "../output.ts";
import type { CostJson } from "../json_measuring.ts";
import { chooseModel } from "./model.ts";
import { outageText } from "./outage.ts";
import { Progress, showWait } from "./progress.ts";
import { clientFor } from "../../core/host/runner.ts";

/** What a command has to give a runner. The budget is the most runs that it can take. */
export type Spending = Omit<RunnerOptions, "onRun"> & {
  quiet: boolean;
  /** Told of each run as it ends, for a caller whose budget spans several passes. */
  onSpent?: (run: Run) => void;
};

/** A spender that speaks on stderr. `--quiet` silences its statement only where nobody pays. */
export function spenderFor(
  { client, model }: { client: Client; model: string },
  cap: Cap,
  signal: AbortSignal,
  quiet: boolean = false,
): Spender {
  const onStatement = (text: string): void => quiet && !client.payer ? undefined : note(text);
  return new Spender({ client, model, cap, signal, onStatement, onWait: showWait });
}

/** What a command that only asks questions is given: its flags, and the folder in which the model is chosen. */
export interface Asking {
  "model": string | undefined;
  "claude": string;
  "max-usd": number;
  "client"?: Client | undefined;
  "dir": string;
}

export async function spenderForQuestions(asking: Asking, signal: AbortSignal): Promise<Spender> {
  const model = await chooseModel(asking, asking.dir, signal);
  return spenderFor(
    { client: asking.client ?? clientFor(asking.claude, asking.dir), model },
    new Cap(asking["max-usd"]),
    signal,
  );
}

/** Runs a command's paid step under the root's lock. The demo's model is free, so it leaves no lock file behind. */
export function paidAlone<T>(
  { root, client }: Pick<Invocation, "root" | "client">,
  work: () => Promise<T>,
  shard?: [index: number, count: number],
): Promise<T> {
  return client && !client.payer ? work() : measuringAlone(root, work, shard);
}

/** Refuses what can be refused for free, says what will be spent, and with `ask` waits for a yes. False is a no. */
export async function agree(
  spending: Spending,
  statement: string,
  ask: boolean,
  byDefault: boolean = false,
): Promise<boolean> {
  const { root, spender, budget, quiet, signal } = spending;
  if (budget === 0) return true;
  checkStorable(root);
  if (ask || !quiet) note(statement);
  await spender.announce();
  return !ask || await askYes("Go on?", "--yes", signal, byDefault);
}

/** As `agree`, for `run` and `weekly`. */
export async function agreeToRuns(spending: Spending, judgeCalls: number, ask: boolean): Promise<boolean> {
  const judging = judgeCalls > 0 ? `, and ${count(judgeCalls, "judge call")} outside any --budget` : "";
  const agreed = await agree(spending, `at most ${count(spending.budget, "run")}${judging}`, ask);
  if (!agreed) note("Nothing was spent.");
  return agreed;
}

/** Why the cap ended the work, or null when it did not. */
export function capText(cap: Cap, piece: string): string | null {
  const limit = `the cap of ${amountIn(cap.unit, cap.limit)}`;
  const flag = cap.unit === "dollars" ? "--max-usd" : "--max-tokens";
  if (!cap.covers(0)) return `a ${piece} cost more than any before it, and crossed ${limit}.`;
  if (cap.reached && cap.used === 0 && cap.dearest > 0) {
    return `stopped: an earlier ${piece} cost ${amountIn(cap.unit, cap.dearest)}, more than ${limit} (${flag}).`;
  }
  return cap.reached ? `stopped: another ${piece} could pass ${limit} (${flag}).` : null;
}

/** The keys that mark a total as an estimate, or give it in tokens, for JSON. */
export function incompleteJson({ incomplete, unit, used }: Cap): CostJson {
  return { ...incomplete && { cost_incomplete: true }, ...unit === "tokens" && { tokens_used: used } };
}

function describe({ trial, arm, index, failure, score }: Run): string {
  const result = failure ? `unmeasured: ${failure.reason}` : twoPlaces(score);
  return `${trial.case.name} ${trial.role ?? arm} ${index}: ${result}`;
}

/** Shows progress while `work` spends runs, and then why it stopped short, if it did. */
export async function spend<T>(
  spending: Spending,
  work: (runner: Runner, progress: Progress) => Promise<T>,
): Promise<{ runner: Runner; result: T }> {
  const progress = new Progress(spending.budget, spending.quiet);
  const runner = new Runner({
    ...spending,
    onRun(run, spent) {
      spending.onSpent?.(run);
      progress.step(describe(run), spent);
    },
  });
  try {
    return { runner, result: await work(runner, progress) };
  } finally {
    progress.close();
    const { cap } = spending.spender;
    const why = spending.signal.aborted
      ? "interrupted:"
      : runner.outage
      ? outageText(runner.outage)
      : capText(cap, "run");
    if (why) note(`${why} ${count(runner.finished, "finished run")} kept, ${cap.total} spent.`);
  }
}
