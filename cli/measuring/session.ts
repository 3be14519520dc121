// The start and the end of any command that spends runs.
import { dollars } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import { localStamp } from "../../core/base/time.ts";
import type { Case } from "../../core/cases/case.ts";
import { Runner, type RunnerOptions } from "../../core/measure/runner.ts";
import { note } from "../output.ts";
import { Progress } from "./progress.ts";

const REMEDY = {
  "login": "Log in with claude, then run this again.",
  "usage limit": "Run this again then.",
  "billing": "Add credit, then run this again.",
  "server": "Run this again later.",
  "model": "Check --model and --judge-model.",
  "client": "Install Claude Code, or name it with --claude.",
} as const;

/** The most judge calls that one run of these cases makes. */
export function judgesPerRun(cases: readonly Case[]): number {
  return Math.max(0, ...cases.map(({ graders }) => graders.filter(({ test }) => test.type === "llm").length));
}

export interface Spending {
  mostRuns: number;
  mostJudgeCalls: number;
  quiet: boolean;
}

/** Says the most that will be spent, shows progress while `work` spends it, and then why it stopped short, if it did. */
export async function spend<T>(
  options: Omit<RunnerOptions, "onRun">,
  { mostRuns, mostJudgeCalls, quiet }: Spending,
  work: (runner: Runner) => Promise<T>,
): Promise<{ runner: Runner; result: T }> {
  if (!quiet && mostRuns > 0) {
    const judging = mostJudgeCalls > 0 ? `, and ${count(mostJudgeCalls, "judge call")} outside any --budget` : "";
    note(`at most ${count(mostRuns, "run")} on ${options.conditions.model}${judging}`);
  }
  const progress = new Progress(mostRuns, quiet);
  const runner = new Runner({
    ...options,
    onRun: (run, { finished, costUsd }) => progress.step(run, finished, costUsd),
  });
  const result = await work(runner).finally(() => progress.close());
  const kept = `${count(runner.finished, "finished run")} kept, ${dollars(runner.costUsd)} spent.`;
  if (options.signal.aborted) note(`interrupted: ${kept}`);
  else if (runner.outage?.outage) {
    const { outage, reason, resetsAt } = runner.outage;
    const reset = outage === "usage limit" ? ` It resets ${resetsAt ? `at ${localStamp(resetsAt)}` : "later"}.` : "";
    note(`stopped by an outage (${outage}): ${reason.replace(/\.$/, "")}.${reset} ${REMEDY[outage]} ${kept}`);
  }
  return { runner, result };
}
