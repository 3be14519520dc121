import { Buffer } from "node:buffer";
import { Refusal } from "../../base/errors.ts";
import { ask, demand, type Scheduler, xmlText } from "./scheduler.ts";
import { clockTime, DAYS, type When } from "./when.ts";

const NAME = "trimwrit-weekly";

export function taskXml(when: When, script: string): string {
  if (/%[^%]+%/.test(script)) {
    throw new Refusal(`Task Scheduler would read a variable in ${script}. Set TRIMWRIT_HOME to a path without %.`);
  }
  return `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <CalendarTrigger>
      <StartBoundary>2024-01-01T${clockTime(when)}:00</StartBoundary>
      <ScheduleByWeek><DaysOfWeek><${DAYS[when.day]}/></DaysOfWeek><WeeksInterval>1</WeeksInterval></ScheduleByWeek>
    </CalendarTrigger>
  </Triggers>
  <Settings>
    <StartWhenAvailable>true</StartWhenAvailable>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
  </Settings>
  <Actions>
    <Exec>
      <Command>powershell.exe</Command>
      <Arguments>-NoProfile -WindowStyle Hidden -ExecutionPolicy Bypass -File "${xmlText(script)}"</Arguments>
    </Exec>
  </Actions>
</Task>
`;
}

export const TASK_SCHEDULER: Scheduler = {
  place: () => `Task Scheduler (${NAME})`,
  entry: taskXml,
  async state() {
    const { success, stdout } = await ask(["schtasks", "/Query", "/TN", NAME, "/XML"]);
    return !success ? "absent" : new TextDecoder().decode(stdout).includes("<Enabled>false") ? "off" : "on";
  },
  async put(entry) {
    const path = Deno.makeTempFileSync({ suffix: ".xml" });
    try {
      Deno.writeFileSync(path, Buffer.from(`\uFEFF${entry}`, "utf16le"));
      await demand(["schtasks", "/Create", "/F", "/TN", NAME, "/XML", path]);
    } finally {
      Deno.removeSync(path);
    }
  },
  drop: () => demand(["schtasks", "/Delete", "/F", "/TN", NAME]),
};
