import { listCases } from "../../cases/discover.ts";
import { kindOf } from "../../base/store/folders.ts";
import { targetFiles } from "../../host/harness/harness.ts";
import { findRepos } from "../../inspect/inventory/walk.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import { readTargets } from "../../measure/suite.ts";
import type { Targets } from "../../measure/trial.ts";
import { rotReport } from "../../inspect/rot/rot.ts";
import { removeRules } from "../../rules/removal.ts";
import { displayPath } from "../../base/store/paths.ts";
import { type Root, rootAt } from "../../base/store/root.ts";
import type { Job } from "./job.ts";
import { emptyRepoTodo, ledgerTodo, type RepoTodo, reviewTodo } from "./todo.ts";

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
async function tend(job: Job, root: Root): Promise<void> {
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

export async function tendRepositories(job: Job): Promise<void> {
  const { options: { root, roots }, todo: { problems } } = job;
  const { repos, unreadable } = findRepos(roots);
  const missing = roots.filter((path) => kindOf(path) !== "folder");
  problems.push(...[...missing, ...unreadable].map((path) => `${path} is not a folder that can be read.`));
  const evals = displayPath(root.dir, root.evals);
  for (const { dir } of repos) if (!job.signal.aborted) await tend(job, rootAt(dir, evals));
}
