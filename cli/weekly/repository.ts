import { listCases } from "../../core/cases/discover.ts";
import { commaList } from "../../core/base/text.ts";
import { type Ledger, readLedger } from "../../core/ledger/ledger.ts";
import { adaptivePlan } from "../../core/measure/adaptive_plan.ts";
import { latestPath, readSummaries } from "../../core/measure/latest.ts";
import { DEFAULT_LIMITS } from "../../core/measure/plan.ts";
import { readTargets } from "../../core/measure/suite.ts";
import type { Targets } from "../../core/measure/trial.ts";
import { rotReport } from "../../core/rot/rot.ts";
import { removeRules } from "../../core/rules/removal.ts";
import type { Root } from "../../core/store/root.ts";
import { emptyRepoTodo, ledgerTodo, type RepoTodo, reviewTodo } from "../../core/weekly/todo.ts";
import { decideAndConfirm } from "../measuring/decide_pass.ts";
import { connect } from "../measuring/model.ts";
import { type PassOptions, preparePass } from "../measuring/prepare.ts";
import { reviewStored } from "../measuring/review.ts";
import { THRESHOLD_FLAG } from "../measuring/shared.ts";
import { note, warnDamage } from "../output.ts";
import { ruleRefusals } from "../refusals.ts";
import type { Job } from "./job.ts";

const threshold = THRESHOLD_FLAG.default;

/** As `run --decide --ablate rule`, with what is left of the budget. */
async function measure(job: Job, root: Root, todo: RepoTodo): Promise<void> {
  const { invocation, invocation: { flags }, signal } = job;
  const options: PassOptions = {
    ...{ ablate: "rule", isolated: true, sandboxNote: false, strict: false, threshold, shard: [1, 1] },
    ...{ target: flags.target, jobs: flags.jobs, quiet: flags.quiet, program: flags.claude },
    ...{ maxUsd: Infinity, saveEvidence: true, json: false, failOnUnmeasured: false },
  };
  const pass = await preparePass(root, await connect({ ...invocation, root }, signal), options, signal);
  todo.problems.push(...pass.unchecked.map(({ name, reason }) => `measure: ${name} was not run: ${reason}`));
  if (!flags.quiet) note(`measuring ${root.dir}`);
  pass.spending.onSpent = ({ costUsd, failure }) => job.charge(costUsd, failure);
  const plan = adaptivePlan({ ...DEFAULT_LIMITS, margin: flags.margin }, false);
  const { decisions, runner, stopped } = await decideAndConfirm(pass, plan, job.left);
  const undecided = decisions.filter(({ reading }) => reading.verdict === "undecided").length;
  todo.measured = { runs: runner.finished, decided: decisions.length - undecided, undecided };
  if (stopped && !runner.outage) todo.problems.push("measure: no run could be measured. trimwrit run says why.");
}

/** As `prune --results --inert-only`. */
async function prune(job: Job, ledger: Ledger, targets: Targets, todo: RepoTodo): Promise<void> {
  const { flags } = job.invocation;
  const summaries = readSummaries(latestPath(ledger.root));
  const review = await reviewStored(ledger, targets, summaries, { ...flags, threshold, inertOnly: true }, job.signal);
  Object.assign(todo, reviewTodo(review));
  if (!flags.apply || review.removals.length === 0 || job.signal.aborted) return;
  removeRules(ledger.root, review.removals);
  todo.applied = true;
}

async function findRot(job: Job, root: Root, todo: RepoTodo): Promise<void> {
  const refusals = await ruleRefusals(root, (line) => warnDamage([line]));
  const { rules, faults } = await rotReport(root, { refusals, signal: job.signal });
  // A global rule is in force in every repository, and is listed under the first.
  const listed = new Set(job.todo.repos.flatMap(({ rot }) => rot.map(({ uid }) => uid)));
  todo.rot = rules.filter(({ uid, next }) => next !== null && !listed.has(uid));
  todo.problems.push(...faults.map((fault) => `rot: ${fault}`));
}

/** Does one repository's share of the job, and adds it to the list. It never throws. */
export async function tend(job: Job, root: Root): Promise<void> {
  const { flags } = job.invocation;
  const todo = emptyRepoTodo(root.dir);
  const { problems } = todo;
  await job.attempt("read", problems, async () => {
    const ledger = readLedger(root);
    Object.assign(todo, ledgerTodo(ledger));
    const targets = readTargets(root, ledger, commaList(flags.target));
    if (flags.measure && targets.own.length > 0 && listCases(root).length > 0) {
      if (job.left > 0) await job.attempt("measure", problems, () => measure(job, root, todo));
      else todo.unreached = true;
    }
    await job.attempt("prune", problems, () => prune(job, ledger, targets, todo));
    await job.attempt("rot", problems, () => findRot(job, root, todo));
  });
  job.todo.repos.push(todo);
}
