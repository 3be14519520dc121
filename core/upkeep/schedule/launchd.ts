import { join } from "@std/path";
import { writeAtomic } from "../../base/store/files.ts";
import { homeDir, statOf } from "../../base/store/paths.ts";
import { ask, demand, type Scheduler, xmlText } from "./scheduler.ts";
import { shellScript } from "./script.ts";
import type { When } from "./when.ts";

const LABEL = "trimwrit.weekly";

export function launchdPlist({ day, hour, minute }: When, script: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${LABEL}</string>
  <key>ProgramArguments</key>
  <array><string>/bin/sh</string><string>${xmlText(script)}</string></array>
  <key>StartCalendarInterval</key>
  <dict>
    <key>Weekday</key><integer>${day}</integer>
    <key>Hour</key><integer>${hour}</integer>
    <key>Minute</key><integer>${minute}</integer>
  </dict>
</dict>
</plist>
`;
}

function plistPath(): string {
  return join(homeDir(), "Library", "LaunchAgents", `${LABEL}.plist`);
}

/** The login session, where the keychain that holds the client's login is open. */
function domain(): string {
  return `gui/${Deno.uid()}`;
}

async function isLoaded(): Promise<boolean> {
  return (await ask(["launchctl", "print", `${domain()}/${LABEL}`])).success;
}

async function unload(): Promise<void> {
  if (await isLoaded()) await demand(["launchctl", "bootout", `${domain()}/${LABEL}`]);
}

export const LAUNCHD: Scheduler = {
  place: plistPath,
  scriptName: "job.sh",
  script: shellScript,
  entry: launchdPlist,
  state: async () => !statOf(plistPath()) ? "absent" : await isLoaded() ? "on" : "off",
  async put(entry) {
    await unload();
    writeAtomic(plistPath(), entry);
    await demand(["launchctl", "bootstrap", domain(), plistPath()]);
  },
  async drop() {
    await unload();
    Deno.removeSync(plistPath());
  },
};
