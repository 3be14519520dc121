import { join } from "@std/path";
import { homeDir, userPath } from "../base/store/paths.ts";

/** The folder of the user's own harness and login. It may not exist. */
export function claudeConfigDir(): string {
  return userPath(Deno.cwd(), Deno.env.get("CLAUDE_CONFIG_DIR") || join(homeDir(), ".claude"));
}
