import { checkWritable } from "../../core/base/store/files.ts";
import { adaptivePlan } from "../../core/measure/adaptive_plan.ts";
import { BY_RULE } from "../../core/measure/keys.ts";
import { DEFAULT_LIMITS } from "../../core/measure/plan.ts";
import { measuringAlone } from "../../core/measure/results_folder.ts";
import type { Job, JobServices } from "../../core/upkeep/weekly/job.ts";
import type { RepoTodo } from "../../core/upkeep/weekly/todo.ts";
import { connect } from "../measuring/model.ts";
import { outageText } from "../measuring/outage.ts";
import { prepareSuite, type SuiteOptions } from "../measuring/prepare.ts";
import { readStored, reviewStored } from "../measuring/review.ts";
import { decideAndConfirm } from "../measuring/run_decide.ts";
import { type Connected, spenderFor, whileConnected } from "../measuring/session.ts";
import { THRESHOLD_FLAG } from "../measuring/shared.ts";
import { note, warnDamage } from "../output.ts";
import { ruleRefusals } from "../refusals.ts";
import type { WeeklyInvocation } from "./flags.ts";

const threshold = THRESHOLD_FLAG.default;

async function measure(
  { root, flags }: WeeklyInvocation,
  job: Job,
  todo: RepoTodo,
  connected: Connected,
): Promise<void> {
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

/** Lends a job what `run`, `prune` and `rule rot` use, set up by the flags of `weekly`. */
export function jobServices(invocation: WeeklyInvocation, signal: AbortSignal): JobServices {
  const reviewing = { ...invocation.flags, threshold, inertOnly: true };
  return {
    spender: async (cap) => spenderFor(await connect(invocation, signal), cap, signal),
    measure: (job, root, todo) => {
      const call = { ...invocation, root };
      return measuringAlone(
        root,
        () => whileConnected(call, signal, (connected) => measure(call, job, todo, connected)),
      );
    },
    review: (ledger, targets) => reviewStored(ledger, targets, readStored(ledger.root), reviewing, signal),
    refusals: (root) => ruleRefusals(root, (line) => warnDamage([line])),
    outageText,
    warnDamage,
  };
}
