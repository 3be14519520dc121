import type { Installer } from "../../settings.ts";
import { unsupported } from "../../unsupported.ts";

export const { argvFor, commandsIn, handlersIn, readSettings, settingsFile, switchesIn, withHooks } = unsupported<
  Installer
>("read or write the hooks of Codex CLI");
