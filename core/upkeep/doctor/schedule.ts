import { recordedSchedule } from "../schedule/schedule.ts";
import { scheduleStatus } from "../schedule/status.ts";
import { type Diagnosis, failure, ok, orOk } from "./check.ts";

/** Whether the weekly job can do its work. With none recorded, the scheduler is not asked: there may be none. */
export async function checkSchedule(now: Date): Promise<Diagnosis[]> {
  if (recordedSchedule() === null) return [ok("no weekly job")];
  const { day, time, last_run, problems } = await scheduleStatus(now);
  const failures = problems.map((problem) => {
    // A problem's last sentence is its remedy.
    const end = problem.lastIndexOf(". ");
    return failure(problem.slice(0, end), problem.slice(end + 2));
  });
  return orOk(failures, `every ${day} at ${time}, ${last_run ? `last run at ${last_run}` : "not run yet"}`);
}
