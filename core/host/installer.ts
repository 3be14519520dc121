// The host's settings and the hooks in them. Importing it loads that part of the host.
import { currentPart, functionsOf } from "./registry.ts";

export const { argvFor, commandsIn, handlersIn, readSettings, settingsFile, switchesIn, withHooks } = await functionsOf(
  "installer",
);

export function noteOnMoved(before: string, after: string, path: string): string | null {
  return currentPart("installer").noteOnMoved?.(before, after, path) ?? null;
}
