// A client that ignores a handler's `args` starts trimwrit with no words. The usual exit 2 would block every prompt.
import { unlessLate } from "../core/base/errors.ts";
import { writeAll } from "../core/base/store/files.ts";
import { answerWithoutArgs } from "../core/host/claude/install/handlers.ts";

/** A client writes its payload at once. A pipe that stays open and silent is someone else's. */
const WAIT_MS = 500;

/** Whether stdin held a hook's payload. If so it has been answered, with a notice at a prompt and else with nothing. */
export async function answerOldClient(): Promise<boolean> {
  const payload = await unlessLate(new Response(Deno.stdin.readable).text().catch(() => ""), WAIT_MS);
  const answer = answerWithoutArgs(payload ?? "");
  if (answer) writeAll(Deno.stdout, answer);
  return answer !== null;
}
