import { archiveTranscripts } from "../../mine/archive.ts";
import { distill } from "../../mine/distill/distill.ts";
import { pendingRemarks } from "../../mine/remarks.ts";
import { scanTranscripts } from "../../mine/scan/scan.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import { privateProposals } from "./todo.ts";
import type { Job } from "./job.ts";

async function distillRemarks(job: Job, onDamage: (damage: Damage) => void): Promise<void> {
  const { options, services, todo, signal } = job;
  const spender = await services.spender(job.cap);
  // A backlog of corrections must not leave measuring with nothing.
  const maxCalls = options.measure ? Math.ceil(job.left / 2) : job.left;
  const { calls, read, left, failures } = await distill(
    { root: options.root, maxCalls, onDamage, onCall: (failure) => job.count(failure) },
    spender,
    signal,
  );
  todo.distilled = { calls, read, left };
  todo.problems.push(...failures.map((reason) => `distill: ${reason}`));
}

/** The steps that concern the user's transcripts, and no one repository. */
export async function mine(job: Job): Promise<void> {
  const { todo, todo: { problems } } = job;
  const damaged = new Map<string, Damage>();
  const onDamage = (damage: Damage): void => void damaged.set(`${damage.path}:${damage.line}`, damage);
  await job.attempt("scan", problems, () => {
    const { transcripts, prompts, candidates, added, unreadable, damage } = scanTranscripts();
    todo.scan = { transcripts, prompts, candidates, added };
    problems.push(...unreadable.map((reason) => `scan: ${reason}`));
    damage.forEach(onDamage);
  });
  await job.attempt("archive", problems, () => {
    const { archived, failed, damage } = archiveTranscripts();
    todo.archived = archived;
    problems.push(...failed.map((reason) => `archive: ${reason}`));
    damage.forEach(onDamage);
  });
  if (job.options.distill) await job.attempt("distill", problems, () => distillRemarks(job, onDamage));
  await job.attempt("mined rules", problems, () => {
    todo.undistilled = pendingRemarks(onDamage).length;
    todo.proposed = privateProposals();
  });
  job.services.warnDamage([...damaged.values()]);
}
