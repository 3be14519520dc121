// The start and the end of any command that spends runs.
import { dollars, twoPlaces } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import type { Run } from "../../core/measure/run.ts";
import { Runner, type RunnerOptions } from "../../core/measure/runner.ts";
import { note } from "../output.ts";
import { outageText } from "./outage.ts";
import { Progress } from "./progress.ts";

/** What a command has to give a runner. The budget is the most runs that it can take. */
export type Spending = Omit<RunnerOptions, "onRun"> & {
  quiet: boolean;
  /** Told of each run as it ends, for a caller whose budget spans several passes. */
  onSpent?: (run: Run) => void;
};

/** Says the most that will be spent. */
export function announce({ budget, maxUsd, quiet }: Spending, model: string, judgeCalls: number): void {
  if (quiet || budget === 0) return;
  const judging = judgeCalls > 0 ? `, and ${count(judgeCalls, "judge call")} outside any --budget` : "";
  const cap = Number.isFinite(maxUsd) ? `, stopping at ${dollars(maxUsd)}` : "";
  note(`at most ${count(budget, "run")} on ${model}${judging}${cap}`);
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
    const kept = `${count(runner.finished, "finished run")} kept, ${dollars(runner.costUsd)} spent.`;
    if (spending.signal.aborted) note(`interrupted: ${kept}`);
    else if (runner.outage) note(`${outageText(runner.outage)} ${kept}`);
    else if (runner.costUsd > spending.maxUsd + 1e-9) {
      note(`the last run crossed the cap of ${dollars(spending.maxUsd)}. ${kept}`);
    } else if (runner.outOfMoney) {
      note(`stopped: another run could pass the cap of ${dollars(spending.maxUsd)}. ${kept}`);
    }
  }
}
