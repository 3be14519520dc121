// A client that ignores a handler's `args` starts trimwrit with no words. The usual exit 2 would block every prompt.
import { writeAll } from "../core/base/store/files.ts";
import { OLDEST_CLIENT } from "../core/host/claude/install/handlers.ts";

/** A client writes its payload at once. A pipe that stays open and silent is someone else's. */
const WAIT_MS = 500;

const NOTICE = `trimwrit: no gate runs, since this Claude Code is older than ${OLDEST_CLIENT}. Run claude update.`;

/** Whether stdin held a hook's payload. If so it has been answered, with a notice at a prompt and else with nothing. */
export async function answerOldClient(): Promise<boolean> {
  const silence = new Promise<string>((resolve) => setTimeout(resolve, WAIT_MS, ""));
  const payload = await Promise.race([new Response(Deno.stdin.readable).text().catch(() => ""), silence]);
  const event = /"hook_event_name"\s*:\s*"(\w+)"/.exec(payload)?.[1];
  if (event === "UserPromptSubmit") writeAll(Deno.stdout, `${JSON.stringify({ systemMessage: NOTICE })}\n`);
  return event !== undefined;
}
