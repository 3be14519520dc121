import { join } from "@std/path";
import * as v from "valibot";
import { validateJson } from "../../base/validate.ts";
import { stableCommand } from "../../base/install/launcher.ts";
import { forgetInstallation, installations, recordInstallation } from "../../base/install/record.ts";
import { readExact, writeAtomic } from "../../base/store/files.ts";
import { ensureStateDir, stateDir, statOf } from "../../base/store/paths.ts";
import { CRON } from "./cron.ts";
import { LAUNCHD } from "./launchd.ts";
import type { Scheduler } from "./scheduler.ts";
import { powerShellScript, shellScript } from "./script.ts";
import { TASK_SCHEDULER } from "./task_scheduler.ts";
import { PLATFORM } from "../../base/platform.ts";

/** In the record of installations. */
export const SCHEDULE_KIND = "schedule";

/** This system's. */
export const SCHEDULER: Scheduler = { cron: CRON, launchd: LAUNCHD, task: TASK_SCHEDULER }[PLATFORM.scheduler];
const [SCRIPT_NAME, scriptFor] = PLATFORM.posix ? ["job.sh", shellScript] : ["job.ps1", powerShellScript];

const Schedule = v.object({
  when: v.object({ day: v.number(), hour: v.number(), minute: v.number() }),
  /** The words after `weekly`. */
  args: v.array(v.string()),
  env: v.record(v.string(), v.string()),
  /** The client's full path when the job calls a model, else null. */
  claude: v.nullable(v.string()),
});

type Schedule = v.InferOutput<typeof Schedule>;

export function scriptPath(): string {
  return join(stateDir(), "weekly", SCRIPT_NAME);
}

export function logPath(): string {
  return join(stateDir(), "weekly", "job.log");
}

/** What `addSchedule` was last given, or null. It asks no scheduler. */
export function recordedSchedule(): Schedule | null {
  const text = installations().find(({ kind }) => kind === SCHEDULE_KIND)?.details.schedule;
  return text === undefined ? null : validateJson(Schedule, text, "the schedule in installed.json");
}

function record(schedule: Schedule): void {
  const details = { schedule: JSON.stringify(schedule) };
  recordInstallation({ kind: SCHEDULE_KIND, place: SCHEDULER.place(), details });
}

function forget(): void {
  if (statOf(scriptPath())) Deno.removeSync(scriptPath());
  if (recordedSchedule()) forgetInstallation({ kind: SCHEDULE_KIND, place: SCHEDULER.place() });
}

/** Adds the job, or replaces the one that is there and returns true. When the scheduler refuses, the old job stands. */
export async function addSchedule(schedule: Schedule): Promise<boolean> {
  const entry = SCHEDULER.entry(schedule.when, scriptPath());
  const replaced = await SCHEDULER.state() !== "absent";
  const [earlier, earlierScript] = [recordedSchedule(), readExact(scriptPath())];
  ensureStateDir("weekly");
  const argv = [...stableCommand(), "weekly", ...schedule.args];
  record(schedule);
  try {
    writeAtomic(scriptPath(), scriptFor({ argv, env: schedule.env, log: logPath() }));
    await SCHEDULER.put(entry);
  } catch (error) {
    if (earlier) record(earlier);
    else forget();
    if (earlierScript !== null) writeAtomic(scriptPath(), earlierScript);
    throw error;
  }
  return replaced;
}

/** Takes the job out, and names what went: nothing when there was none. Its log and to-do list stay. */
export async function removeSchedule(dryRun: boolean): Promise<string[]> {
  const present = await SCHEDULER.state() !== "absent";
  if (!dryRun) {
    if (present) await SCHEDULER.drop();
    forget();
  }
  return present ? ["the weekly job"] : [];
}
