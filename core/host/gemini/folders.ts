import { join } from "@std/path";
import { homeDir, userPath } from "../../base/store/paths.ts";

/** The folder of the user's own harness and login. It may not exist. The variable names the folder above it. */
export function geminiConfigDir(): string {
  return join(userPath(Deno.cwd(), Deno.env.get("GEMINI_CLI_HOME") || homeDir()), ".gemini");
}
