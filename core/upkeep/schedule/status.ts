import { DAY_MS, utcStamp } from "../../base/time.ts";
import { launcherPath } from "../../base/install/launcher.ts";
import { statOf } from "../../base/store/paths.ts";
import { loginFault } from "./environment.ts";
import { logPath, recordedSchedule, SCHEDULER, scriptPath } from "./schedule.ts";
import { clockTime, DAYS } from "./when.ts";

/** A week, and a day for a machine that catches up. */
const OVERDUE_MS = 8 * DAY_MS;
const REPAIR = "Run trimwrit schedule add again.";

/** The output of `schedule status --json`. */
export interface ScheduleStatus {
  /** Whether the scheduler has an entry of ours. */
  scheduled: boolean;
  place: string;
  /** As `schedule add` set them, else null. */
  day: string | null;
  time: string | null;
  args: string[] | null;
  log: string;
  /** When the job last wrote to its log. */
  last_run: string | null;
  /** Why it will not do its work, each with the remedy. Having no schedule is no problem. */
  problems: string[];
}

/**
 * Asks the scheduler and, for a job that spends, the client, with no model call. Refuses when the scheduler cannot be
 * read, so a caller that only checks health asks `recordedSchedule` first.
 */
export async function scheduleStatus(now: Date = new Date()): Promise<ScheduleStatus> {
  const [schedule, state, place] = [recordedSchedule(), await SCHEDULER.state(), SCHEDULER.place()];
  const lastRun = statOf(logPath())?.mtime ?? null;
  const problems: string[] = [];
  if (state === "off") problems.push(`the entry in ${place} is switched off. ${REPAIR}`);
  if (schedule && state === "absent") problems.push(`the entry is gone from ${place}. ${REPAIR}`);
  if (!schedule && state !== "absent") problems.push(`the entry was not made with this TRIMWRIT_HOME. ${REPAIR}`);
  if (schedule && state === "on") {
    for (const path of [scriptPath(), launcherPath()]) if (!statOf(path)) problems.push(`${path} is gone. ${REPAIR}`);
    const fault = schedule.claude && await loginFault(schedule.claude, schedule.env);
    if (fault) problems.push(`${fault}. Run claude auth login.`);
    const lastSign = Math.max(Number(lastRun), Number(statOf(scriptPath())?.mtime ?? now));
    if (Number(now) - lastSign > OVERDUE_MS) {
      problems.push("the job has not run for over a week. Check that the scheduler runs, and the machine is on then.");
    }
  }
  return {
    scheduled: state !== "absent",
    place,
    day: schedule && DAYS[schedule.when.day]!,
    time: schedule && clockTime(schedule.when),
    args: schedule && schedule.args,
    log: logPath(),
    last_run: lastRun && utcStamp(lastRun),
    problems,
  };
}
