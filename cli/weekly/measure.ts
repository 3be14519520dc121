import { checkWritable } from "../../core/base/store/files.ts";
import type { Root } from "../../core/base/store/root.ts";
import { adaptivePlan } from "../../core/measure/adaptive_plan.ts";
import { BY_RULE } from "../../core/measure/keys.ts";
import { DEFAULT_LIMITS } from "../../core/measure/plan.ts";
import type { Job } from "./job.ts";
import type { RepoTodo } from "../../core/upkeep/weekly/todo.ts";
import { prepareSuite, type SuiteOptions } from "../measuring/prepare.ts";
import { decideAndConfirm } from "../measuring/run_decide.ts";
import type { Connected } from "../measuring/session.ts";
import { note } from "../output.ts";

/** As `run --decide --ablate rule`, within what the job has left. It counts each run, and fills in `todo`. */
export async function measure(job: Job, root: Root, todo: RepoTodo, connected: Connected): Promise<void> {
  const { flags } = job.invocation;
  const options: SuiteOptions = {
    ...{ ...BY_RULE, strict: false, shard: [1, 1] },
    ...{ target: flags.target, cap: job.cap, ask: false, onCount: (failure) => job.count(failure) },
  };
  const suite = await prepareSuite(root, connected, options);
  if (flags.apply) {
    for (const path of new Set([root.ledger, ...suite.targets.own.map(({ file }) => file.path)])) checkWritable(path);
  }
  todo.problems.push(...suite.unchecked.map(({ name, reason }) => `measure: ${name} was not run: ${reason}`));
  if (!flags.quiet) note(`measuring ${root.dir}`);
  const plan = adaptivePlan({ ...DEFAULT_LIMITS, margin: flags.margin }, false);
  const { decisions, session, stopped } = (await decideAndConfirm(suite, plan, job.left))!;
  const undecided = decisions.filter(({ verdict }) => verdict === "undecided").length;
  todo.measured = { runs: session.finished, decided: decisions.length - undecided, undecided };
  if (stopped && !session.outage) todo.problems.push("measure: no run could be measured. trimwrit run says why.");
}
