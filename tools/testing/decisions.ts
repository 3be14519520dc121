import { projectOf } from "../../core/base/git/project.ts";
import { type ApprovedPlan, recordPlan } from "../../core/work/approved_plans.ts";
import { shareHome } from "./env.ts";
import { Sandbox } from "./sandbox.ts";

/** A sandbox whose project is a repository with no commit. */
export async function repository(): Promise<Sandbox> {
  const box = new Sandbox();
  await box.git("init", "-b", "main");
  return box;
}

/** Runs code of this process against the sandbox's state folder, until its promise settles if it gives one. */
export function inState<T>(box: Sandbox, work: () => T): T {
  const restore = shareHome(box)[Symbol.dispose];
  let result: T | undefined;
  try {
    result = work();
    return result instanceof Promise ? result.finally(restore) as T : result;
  } finally {
    if (!(result instanceof Promise)) restore();
  }
}

/** Records a plan that gives these reasons for these files. */
export function approve(box: Sandbox, reasons: Record<string, string>, rest: Partial<ApprovedPlan> = {}): void {
  const files = Object.entries(reasons).map(([path, reason]) => ({ path, type: "modify", reason }));
  const plan = { session: "s1", title: "Retry failed uploads", analysis: "", rules: [], files, ...rest };
  const stamped = { at: new Date().toISOString(), fingerprint: JSON.stringify(plan), ...plan };
  inState(box, () => recordPlan(projectOf(box.dir).id, stamped));
}

/** Writes the files, commits everything and gives the hash. */
export async function commit(box: Sandbox, files: Record<string, string>, subject: string): Promise<string> {
  box.write(files);
  await box.git("add", ".");
  await box.git("commit", "-m", subject);
  return (await box.git("rev-parse", "HEAD")).trim();
}
