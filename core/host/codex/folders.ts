import { join } from "@std/path";
import { homeDir, userPath } from "../../base/store/paths.ts";

/** The folder of the user's own harness and login. It may not exist. */
export function codexConfigDir(): string {
  return userPath(Deno.cwd(), Deno.env.get("CODEX_HOME") || join(homeDir(), ".codex"));
}
