// Where the client keeps what belongs to the user, and what its variables mean.
import { join } from "@std/path";
import { homeDir, userPath } from "../../base/store/paths.ts";

/** The folder of the user's own harness and login. It may not exist. */
export function codexConfigDir(): string {
  return userPath(Deno.cwd(), Deno.env.get("CODEX_HOME") || join(homeDir(), ".codex"));
}

/** Whether the variable is part of a login. */
export function isLoginVariable(name: string): boolean {
  return /^(?:OPENAI_|AZURE_OPENAI_|CODEX_(?:API_KEY|ACCESS_TOKEN|CA_CERTIFICATE)$)/i.test(name);
}

/** Whether the variable would steer the client, or tie it to the session around us. */
export function steersSession(name: string): boolean {
  return name.startsWith("CODEX_") && !isLoginVariable(name);
}
