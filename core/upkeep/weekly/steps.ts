import { rounded } from "../../base/numbers.ts";
import type { Job } from "./job.ts";
import { archiveTranscripts } from "../../mine/archive.ts";
import { distill } from "../../mine/distill/distill.ts";
import { pendingRemarks } from "../../mine/remarks.ts";
import { scanTranscripts } from "../../mine/scan/scan.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import { emptyRepoTodo, ledgerTodo, privateProposals, type RepoTodo, reviewTodo } from "./todo.ts";
import { listCases } from "../../cases/discover.ts";
import { kindOf } from "../../base/store/folders.ts";
import { targetFiles } from "../../host/harness/harness.ts";
import { findRepos } from "../../inspect/inventory/walk.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import { readTargets } from "../../measure/suite.ts";
import type { Targets } from "../../measure/trial.ts";
import { rotReport } from "../../inspect/rot/rot.ts";
import { removeRules } from "../../rules/remove/removal.ts";
import { displayPath } from "../../base/store/paths.ts";
import { type Root, rootAt } from "../../base/store/root.ts";

async function prune(job: Job, ledger: Ledger, targets: Targets, todo: RepoTodo): Promise<void> {
  const review = await job.services.review(ledger, targets);
  Object.assign(todo, reviewTodo(review));
  if (!job.options.apply || review.removals.length === 0 || job.signal.aborted) return;
  removeRules(ledger.root, review.removals);
  todo.applied = true;
}

async function findRot(job: Job, root: Root, todo: RepoTodo): Promise<void> {
  const refusals = await job.services.refusals(root);
  const { rules, faults } = await rotReport(root, { refusals, signal: job.signal });
  // A global rule is in force in every repository, and is listed under the first.
  const listed = new Set(job.todo.repos.flatMap(({ rot }) => rot.map(({ uid }) => uid)));
  todo.rot = rules.filter(({ uid, next }) => next !== null && !listed.has(uid));
  todo.problems.push(...faults.map((fault) => `rot: ${fault}`));
}

/** Does one repository's share of the job, and adds it to the list. It never throws. */
async function reviewRepository(job: Job, root: Root): Promise<void> {
  const { options, services } = job;
  const todo = emptyRepoTodo(root.dir);
  const { problems } = todo;
  await job.attempt("read", problems, async () => {
    const ledger = readLedger(root);
    Object.assign(todo, ledgerTodo(ledger));
    const targets = readTargets(root, ledger, targetFiles(root.dir, options.target));
    if (options.measure && targets.own.length > 0 && listCases(root).length > 0) {
      if (job.left > 0) await job.attempt("measure", problems, () => services.measure(job, root, todo));
      else todo.unreached = true;
    }
    await job.attempt("prune", problems, () => prune(job, ledger, targets, todo));
    await job.attempt("rot", problems, () => findRot(job, root, todo));
  });
  job.todo.repos.push(todo);
}

async function reviewRepositories(job: Job): Promise<void> {
  const { options: { root, roots }, todo: { problems } } = job;
  const { repos, unreadable } = findRepos(roots);
  const missing = roots.filter((path) => kindOf(path) !== "folder");
  problems.push(...[...missing, ...unreadable].map((path) => `${path} is not a folder that can be read.`));
  const evals = displayPath(root.dir, root.evals);
  for (const { dir } of repos) if (!job.signal.aborted) await reviewRepository(job, rootAt(dir, evals));
}

async function distillRemarks(job: Job, damage: Damage[]): Promise<void> {
  const { options: { root, measure }, services, todo, signal } = job;
  const spender = await services.spender(job.cap);
  // A backlog of corrections must not leave measuring with nothing.
  const maxCalls = measure ? Math.ceil(job.left / 2) : job.left;
  const options = { root, maxCalls, damage, onCall: job.count.bind(job) };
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
  if (job.options.distill) await job.attempt("distill", problems, () => distillRemarks(job, damage));
  await job.attempt("mined rules", problems, () => {
    todo.undistilled = pendingRemarks(damage).length;
    todo.proposed = privateProposals();
  });
  job.services.warnDamage(damage);
}

/** Takes every step, and fills in the job's list. What goes wrong is on that list, and is not thrown. */
export async function runJob(job: Job): Promise<void> {
  await mine(job);
  await job.attempt("repositories", job.todo.problems, () => reviewRepositories(job));
  job.todo.cost_usd = rounded(job.cap.costUsd, 6);
  job.todo.cost_incomplete = job.cap.incomplete;
  job.todo.interrupted = job.signal.aborted;
}
