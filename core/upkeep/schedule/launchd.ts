import { delay } from "@std/async/delay";
import { join } from "@std/path";
import { messageOf, Refusal } from "../../base/errors.ts";
import { readExact, writeAtomic } from "../../base/store/files.ts";
import { homeDir, statOf } from "../../base/store/paths.ts";
import { ask, failed, type Scheduler, xmlText } from "./scheduler.ts";
import type { When } from "./when.ts";

const LABEL = "trimwrit.weekly";
const TRIES = 6;
const PAUSE_MS = 500;

/** The exit codes of launchctl for a user who is not logged in at the desktop. */
const NO_DESKTOP = [112, 125];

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

/** `run` starts launchctl, and `place` is the agent's file. */
export function launchd(run: typeof ask, place: () => string, pauseMs: number): Scheduler {
  const service = (): string => `${domain()}/${LABEL}`;
  const isLoaded = async (): Promise<boolean> => (await run(["launchctl", "print", service()])).success;

  async function unload(): Promise<void> {
    if (!await isLoaded()) return;
    const argv = ["launchctl", "bootout", service()];
    const output = await run(argv);
    if (!output.success) throw failed(argv, output);
  }

  /** Why it did not load, or null. A bootout returns before the job is gone, and until then a bootstrap fails. */
  async function load(): Promise<Refusal | null> {
    const argv = ["launchctl", "bootstrap", domain(), place()];
    for (let tried = 1;; tried++) {
      const output = await run(argv);
      if (output.success) return null;
      if (NO_DESKTOP.includes(output.code)) {
        return new Refusal("launchd has no desktop session of yours. Log in at the Mac itself, then run this again.");
      }
      if (tried === TRIES) return failed(argv, output);
      await delay(pauseMs);
    }
  }

  return {
    place,
    entry: launchdPlist,
    state: async () => !statOf(place()) ? "absent" : await isLoaded() ? "on" : "off",
    async put(entry) {
      const [earlier, wasLoaded] = [readExact(place()), await isLoaded()];
      // Written first, so that a file that cannot be replaced leaves the old job loaded.
      writeAtomic(place(), entry);
      try {
        await unload();
        const refusal = await load();
        if (refusal) throw refusal;
      } catch (error) {
        if (earlier === null) Deno.removeSync(place());
        else writeAtomic(place(), earlier);
        if (earlier === null || !wasLoaded || await isLoaded() || await load() === null) throw error;
        throw new Refusal(`${messageOf(error)} The earlier job is back in place, but off until you next log in.`);
      }
    },
    async drop() {
      await unload();
      Deno.removeSync(place());
    },
  };
}

export const LAUNCHD: Scheduler = launchd(ask, plistPath, PAUSE_MS);
