import type { Job } from "./job.ts";
import { mine } from "./mining.ts";
import { tendRepositories } from "./repository.ts";

/** Takes every step, and fills in the job's list. What goes wrong is on that list, and is not thrown. */
export async function runJob(job: Job): Promise<void> {
  await mine(job);
  await job.attempt("repositories", job.todo.problems, () => tendRepositories(job));
  job.todo.cost_usd = Number(job.cap.costUsd.toFixed(6));
  job.todo.cost_incomplete = job.cap.incomplete;
  job.todo.interrupted = job.signal.aborted;
}
