import { rounded } from "../../core/base/numbers.ts";
import { measuringAlone } from "../../core/measure/results_folder.ts";
import { connect } from "../measuring/model.ts";
import { readStored, reviewStored } from "../measuring/review.ts";
import { spenderFor, whileConnected } from "../measuring/session.ts";
import { THRESHOLD_FLAG } from "../measuring/shared.ts";
import { warnDamage } from "../output.ts";
import { ruleRefusals } from "../refusals.ts";
import type { Job } from "./job.ts";
import { archiveTranscripts } from "../../core/mine/archive.ts";
import { distill } from "../../core/mine/distill/distill.ts";
import { pendingRemarks } from "../../core/mine/remarks.ts";
import { scanTranscripts } from "../../core/mine/scan/scan.ts";
import type { Damage } from "../../core/base/store/jsonl.ts";
import {
  emptyRepoTodo,
  ledgerTodo,
  privateProposals,
  type RepoTodo,
  reviewTodo,
} from "../../core/upkeep/weekly/todo.ts";
import { listCases } from "../../core/cases/discover.ts";
import { kindOf } from "../../core/base/store/folders.ts";
import { targetFiles } from "../../core/host/harness/harness.ts";
import { findRepos } from "../../core/inspect/inventory/walk.ts";
import { type Ledger, readLedger } from "../../core/rules/ledger/ledger.ts";
import { readTargets } from "../../core/measure/suite.ts";
import type { Targets } from "../../core/measure/trial.ts";
import { rotReport } from "../../core/inspect/rot/rot.ts";
import { removeRules } from "../../core/rules/remove/removal.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import { type Root, rootAt } from "../../core/base/store/root.ts";
import { measure } from "./measure.ts";

/** As `prune --results --inert-only`. */
async function prune(job: Job, ledger: Ledger, targets: Targets, todo: RepoTodo): Promise<void> {
  const options = { ...job.invocation.flags, threshold: THRESHOLD_FLAG.default, inertOnly: true };
  const review = await reviewStored(ledger, targets, readStored(ledger.root), options, job.signal);
  Object.assign(todo, reviewTodo(review));
  if (!options.apply || review.removals.length === 0 || job.signal.aborted) return;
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
async function reviewRepository(job: Job, root: Root): Promise<void> {
  const { invocation, invocation: { flags }, signal } = job;
  const todo = emptyRepoTodo(root.dir);
  const { problems } = todo;
  await job.attempt("read", problems, async () => {
    const ledger = readLedger(root);
    Object.assign(todo, ledgerTodo(ledger));
    const targets = readTargets(root, ledger, targetFiles(root.dir, flags.target));
    if (flags.measure && targets.own.length > 0 && listCases(root).length > 0) {
      const work = (): Promise<void> =>
        whileConnected({ ...invocation, root }, signal, (connected) => measure(job, root, todo, connected));
      if (job.left > 0) await job.attempt("measure", problems, () => measuringAlone(root, work));
      else todo.unreached = true;
    }
    await job.attempt("prune", problems, () => prune(job, ledger, targets, todo));
    await job.attempt("rot", problems, () => findRot(job, root, todo));
  });
  job.todo.repos.push(todo);
}

async function reviewRepositories(job: Job, roots: readonly string[]): Promise<void> {
  const { invocation: { root }, todo: { problems } } = job;
  const { repos, unreadable } = findRepos(roots);
  const missing = roots.filter((path) => kindOf(path) !== "folder");
  problems.push(...[...missing, ...unreadable].map((path) => `${path} is not a folder that can be read.`));
  const evals = displayPath(root.dir, root.evals);
  for (const { dir } of repos) if (!job.signal.aborted) await reviewRepository(job, rootAt(dir, evals));
}

async function distillRemarks(job: Job, damage: Damage[]): Promise<void> {
  const { invocation, todo, signal } = job;
  const spender = spenderFor(await connect(invocation, signal), job.cap, signal);
  // A backlog of corrections must not leave measuring with nothing.
  const maxCalls = invocation.flags.measure ? Math.ceil(job.left / 2) : job.left;
  const options = { root: invocation.root, maxCalls, damage, onCall: job.count.bind(job) };
  const { calls, read, left, failures } = await distill(options, spender, signal);
  todo.distilled = { calls, read, left };
  todo.problems.push(...failures.map((reason) => `distill: ${reason}`));
}

/** The steps that concern the user's transcripts, and no one repository. */
async function mine(job: Job): Promise<void> {
  const { todo, todo: { problems } } = job;
  const damage: Damage[] = [];
  await job.attempt("scan", problems, () => {
    const { transcripts, prompts, candidates, added, unreadable } = scanTranscripts({ damage });
    todo.scan = { transcripts, prompts, candidates, added };
    problems.push(...unreadable.map((reason) => `scan: ${reason}`));
  });
  await job.attempt("archive", problems, () => {
    const { archived, failed } = archiveTranscripts({ damage });
    todo.archived = archived;
    problems.push(...failed.map((reason) => `archive: ${reason}`));
  });
  if (job.invocation.flags.distill) await job.attempt("distill", problems, () => distillRemarks(job, damage));
  await job.attempt("mined rules", problems, () => {
    todo.undistilled = pendingRemarks(damage).length;
    todo.proposed = privateProposals();
  });
  warnDamage(damage);
}

/** Takes every step, and fills in the job's list. What goes wrong is on that list, and is not thrown. */
export async function runJob(job: Job, roots: readonly string[]): Promise<void> {
  await mine(job);
  await job.attempt("repositories", job.todo.problems, () => reviewRepositories(job, roots));
  job.todo.cost_usd = rounded(job.cap.costUsd, 6);
  job.todo.cost_incomplete = job.cap.incomplete;
  job.todo.interrupted = job.signal.aborted;
}
