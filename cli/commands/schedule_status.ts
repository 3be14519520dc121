import { type ScheduleStatus, scheduleStatus } from "../../core/upkeep/schedule/status.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";

function report({ scheduled, place, day, time, args, log, last_run, problems }: ScheduleStatus): void {
  if (!scheduled) print("no weekly job is scheduled. trimwrit schedule add sets one up.");
  else if (args) {
    print(`in ${place}: every ${day} at ${time}\n  trimwrit weekly ${args.map(shellQuote).join(" ")}`);
    print(last_run ? `It last ran at ${last_run}. Its log is ${log}` : "It has not run yet.");
  }
  for (const problem of problems) print(`problem: ${problem}`, "yellow");
}

export default defineCommand({
  details: "Exits 1 when a job was scheduled and cannot do its work. It makes no paid call.",
  flags: { json: JSON_FLAG },
  example: "trimwrit schedule status",
  async run({ flags }): Promise<number> {
    const status = await scheduleStatus();
    if (flags.json) printJson<"schedule status">(status);
    else report(status);
    return status.problems.length > 0 ? EXIT.finding : EXIT.done;
  },
});
