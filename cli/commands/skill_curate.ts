import { curate } from "../../core/deliver/skills/reflect/curate.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import { alone } from "../../core/base/store/command_lock.ts";
import { defineCommand } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { LEARNING_FLAGS, openJob, showReport } from "../learning.ts";
import { print } from "../output.ts";

export default defineCommand({
  details: "Sends the learned skills to the model in one call, takes a snapshot, and merges the near-duplicates that " +
    "pass the checks. No other skill is touched. It counts against skill-keeper.daily_cap.",
  flags: LEARNING_FLAGS,
  example: "trimwrit skill curate",
  run: (invocation) =>
    interruptible(async (signal) => {
      const { json } = invocation.flags;
      const job = await openJob(invocation, signal);
      const report = await alone(
        { key: "curate", busy: "another trimwrit skill curate is running" },
        () => curate(job),
      );
      const code = showReport(job, report, json, "there are no two learned skills to fold");
      if (report.snapshot && !json) print(`the skills as they were: ${displayPath(Deno.cwd(), report.snapshot)}`);
      return code;
    }),
});
