import { count } from "../../core/base/text.ts";
import { scanRoots } from "../../core/inspect/inventory/walk.ts";
import { alone } from "../../core/base/store/command_lock.ts";
import { Job } from "../../core/upkeep/weekly/job.ts";
import { saveTodo, todoMarkdown } from "../../core/upkeep/weekly/markdown.ts";
import { runJob } from "../../core/upkeep/weekly/steps.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { note, print, printJson } from "../output.ts";
import { checkWeeklyFlags, WEEKLY_FLAGS } from "../weekly/flags.ts";
import { jobServices } from "../weekly/services.ts";

export default defineCommand({
  details: "Scans and archives your transcripts, reviews every repository, and leaves one to-do list. It spends only " +
    "with --distill or --measure, edits only with --apply, and approves nothing. Exits 1 when a step failed, and 4 at " +
    "a usage limit or another outage.",
  flags: { ...WEEKLY_FLAGS, json: JSON_FLAG },
  example: "trimwrit weekly --roots ~/Code --measure --budget 60",
  run(invocation): Promise<number> {
    checkWeeklyFlags(invocation);
    const { flags, root } = invocation;
    const roots = scanRoots(flags.roots, flags.laptop, root.dir);
    return alone({ key: "weekly", busy: "another trimwrit weekly is running" }, () =>
      interruptible(async (signal) => {
        const options = { ...flags, root, roots, maxUsd: flags["max-usd"] };
        const job = new Job(options, jobServices(invocation, signal), signal);
        const { todo } = job;
        if (todo.budget > 0 && !flags.quiet) note(`at most ${count(todo.budget, "run")} in all`);
        await runJob(job);

        const markdown = todoMarkdown(todo, flags.target);
        const file = saveTodo(markdown);
        if (flags.json) printJson<"weekly">({ ...todo, file });
        else print(markdown);
        if (!flags.quiet) note(`The list is in ${file}`);
        if (todo.outage) return EXIT.unmeasured;
        return [todo, ...todo.repos].some(({ problems }) => problems.length > 0) ? EXIT.finding : EXIT.done;
      }));
  },
});
