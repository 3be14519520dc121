// Where the client keeps what belongs to the user, and what its variables mean.
import { join } from "@std/path";
import { homeDir, userPath } from "../../base/store/paths.ts";

/** The folder of the user's own harness and login. It may not exist. The variable names the folder above it. */
export function geminiConfigDir(): string {
  return join(userPath(Deno.cwd(), Deno.env.get("GEMINI_CLI_HOME") || homeDir()), ".gemini");
}

/** Whether the variable is part of a login. */
export function isLoginVariable(name: string): boolean {
  return /^(?:GOOGLE_|GEMINI_(?:API_KEY|CLI_CUSTOM_HEADERS|FORCE_\w*FILE_STORAGE))/i.test(name);
}

/** Whether the variable would steer the client, or tie it to the session around us. What an administrator sets holds. */
export function steersSession(name: string): boolean {
  return name.startsWith("GEMINI_") && !isLoginVariable(name) &&
    !/^GEMINI_(?:MODEL$|CLI_SYSTEM_|TELEMETRY_)/.test(name);
}
