import { count } from "../../core/base/text.ts";
import { kindOf } from "../../core/inventory/folders.ts";
import { findRepos, scanRoots } from "../../core/inventory/walk.ts";
import { displayPath } from "../../core/store/paths.ts";
import { rootAt } from "../../core/store/root.ts";
import { withWeeklyLock } from "../../core/weekly/lock.ts";
import { saveTodo, todoMarkdown } from "../../core/weekly/markdown.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { note, print, printJson } from "../output.ts";
import { checkWeeklyFlags, WEEKLY_FLAGS } from "../weekly/flags.ts";
import { Job } from "../weekly/job.ts";
import { mine } from "../weekly/mining.ts";
import { tend } from "../weekly/repository.ts";

async function tendRepositories(job: Job): Promise<void> {
  const { invocation: { flags, root }, todo: { problems } } = job;
  const roots = scanRoots(flags.roots, flags.laptop, root.dir);
  const { repos, unreadable } = findRepos(roots);
  const missing = roots.filter((path) => kindOf(path) !== "folder");
  problems.push(...[...missing, ...unreadable].map((path) => `${path} is not a folder that can be read.`));
  const evals = displayPath(root.dir, root.evals);
  for (const { dir } of repos) if (!job.signal.aborted) await tend(job, rootAt(dir, evals));
}

export default defineCommand({
  details: "Scans and archives your transcripts, reviews every repository, and leaves one to-do list. It spends only " +
    "with --distill or --measure, edits only with --apply, and approves nothing. Exits 1 when a step failed, and 4 at " +
    "a usage limit or another outage.",
  flags: { ...WEEKLY_FLAGS, json: JSON_FLAG },
  example: "trimwrit weekly --roots ~/Code --measure --budget 60",
  run(invocation): Promise<number> {
    checkWeeklyFlags(invocation);
    const { flags } = invocation;
    return withWeeklyLock(() =>
      interruptible(async (signal) => {
        const job = new Job(invocation, signal);
        const { todo } = job;
        if (todo.budget > 0 && !flags.quiet) note(`at most ${count(todo.budget, "run")} in all`);
        await mine(job);
        await job.attempt("repositories", todo.problems, () => tendRepositories(job));
        todo.interrupted = signal.aborted;

        const markdown = todoMarkdown(todo, flags.target);
        const file = saveTodo(markdown);
        if (flags.json) printJson({ ...todo, file });
        else print(markdown);
        if (!flags.quiet) note(`The list is in ${file}`);
        if (todo.outage) return EXIT.unmeasured;
        return [todo, ...todo.repos].some(({ problems }) => problems.length > 0) ? EXIT.finding : EXIT.done;
      })
    );
  },
});
