import { adaptivePlan } from "../../core/measure/adaptive_plan.ts";
import { DEFAULT_LIMITS } from "../../core/measure/plan.ts";
import { measuringAlone } from "../../core/measure/results_folder.ts";
import { checkWritable } from "../../core/base/store/files.ts";
import type { Root } from "../../core/base/store/root.ts";
import type { Job, JobServices } from "../../core/upkeep/weekly/job.ts";
import type { RepoTodo } from "../../core/upkeep/weekly/todo.ts";
import { decideAndConfirm } from "../measuring/decide_pass.ts";
import { connect } from "../measuring/model.ts";
import { outageText } from "../measuring/outage.ts";
import { type PassOptions, preparePass } from "../measuring/prepare.ts";
import { readStored, reviewStored } from "../measuring/review.ts";
import { spenderFor } from "../measuring/session.ts";
import { THRESHOLD_FLAG } from "../measuring/shared.ts";
import { note, warnDamage } from "../output.ts";
import { ruleRefusals } from "../refusals.ts";
import type { WeeklyInvocation } from "./flags.ts";

const threshold = THRESHOLD_FLAG.default;

async function measure(invocation: WeeklyInvocation, job: Job, root: Root, todo: RepoTodo): Promise<void> {
  const { flags } = invocation;
  const { signal } = job;
  const options: PassOptions = {
    ...{ ablate: "rule", isolated: true, sandboxNote: false, strict: false, threshold, shard: [1, 1] },
    ...{ target: flags.target, jobs: flags.jobs, quiet: flags.quiet, program: flags.claude },
    ...{ cap: job.cap, ask: false, saveEvidence: true, json: false, failOnUnmeasured: false },
  };
  const pass = await preparePass(root, await connect({ ...invocation, root }, signal), options, signal);
  if (flags.apply) {
    for (const path of new Set([root.ledger, ...pass.targets.own.map(({ file }) => file.path)])) checkWritable(path);
  }
  todo.problems.push(...pass.unchecked.map(({ name, reason }) => `measure: ${name} was not run: ${reason}`));
  if (!flags.quiet) note(`measuring ${root.dir}`);
  pass.spending.onSpent = ({ failure }) => job.count(failure);
  const plan = adaptivePlan({ ...DEFAULT_LIMITS, margin: flags.margin }, false);
  const { decisions, runner, stopped } =
    (await decideAndConfirm(pass, plan, job.left).finally(pass.conditions.workspace?.close))!;
  const undecided = decisions.filter(({ reading }) => reading.verdict === "undecided").length;
  todo.measured = { runs: runner.finished, decided: decisions.length - undecided, undecided };
  if (stopped && !runner.outage) todo.problems.push("measure: no run could be measured. trimwrit run says why.");
}

/** Lends a job what `run`, `prune` and `rule rot` use, set up by the flags of `weekly`. */
export function jobServices(invocation: WeeklyInvocation, signal: AbortSignal): JobServices {
  const reviewing = { ...invocation.flags, threshold, inertOnly: true };
  return {
    spender: async (cap) => spenderFor(await connect(invocation, signal), cap, signal),
    measure: (job, root, todo) => measuringAlone(root, () => measure(invocation, job, root, todo)),
    review: (ledger, targets) => reviewStored(ledger, targets, readStored(ledger.root), reviewing, signal),
    refusals: (root) => ruleRefusals(root, (line) => warnDamage([line])),
    outageText,
    warnDamage,
  };
}
