// The host's settings and the hooks in them. Importing it loads that part of the host.
import { functionsOf } from "./registry.ts";

export const { argvFor, commandsIn, handlersIn, noteOnMoved, readSettings, settingsFile, switchesIn, withHooks } =
  await functionsOf(
    "installer",
  );
