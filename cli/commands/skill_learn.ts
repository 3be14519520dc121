import { Refusal } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { listTranscripts, transcriptAt, type TranscriptFile } from "../../core/host/transcript/list.ts";
import { reflect } from "../../core/deliver/skills/reflect/reflect.ts";
import { userPath } from "../../core/base/store/paths.ts";
import { defineCommand } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { LEARNING_FLAGS, openJob, showReport } from "../learning.ts";
import { note } from "../output.ts";
import { callingSession } from "../../core/host/calling_agent.ts";

function chosenTranscript(given: string | undefined, project: string): TranscriptFile | undefined {
  const wanted = given || callingSession();
  if (!wanted) return listTranscripts({ project }).at(-1);
  const found = wanted.endsWith(".jsonl")
    ? transcriptAt(userPath(Deno.cwd(), wanted))[0]
    : listTranscripts().findLast(({ session }) => session === wanted);
  if (found) return found;
  throw new Refusal(`there is no transcript of ${wanted}. Give a session's full id, or the path of its .jsonl file.`);
}

export default defineCommand({
  args: ["[SESSION]"],
  details: "Sends what is new in a session, redacted, to the model in one call, and writes the skills that pass the " +
    "checks. SESSION is an id or a transcript's path. Without it: the session that this runs in, else the project's " +
    "latest. It counts against skill-keeper.daily_cap.",
  flags: LEARNING_FLAGS,
  example: "trimwrit skill learn",
  run: (invocation) =>
    interruptible(async (signal) => {
      const { args: [session], root, flags } = invocation;
      const job = await openJob(invocation, signal);
      const report = await reflect(job, chosenTranscript(session, root.dir));
      const code = showReport(job, report, flags.json, "there is no new work to learn from");
      if (report.abandoned > 0) note(`Gave up ${count(report.abandoned, "window")} after repeated failures.`);
      else if (report.failure) note("The window is kept for the next reflection.");
      return code;
    }),
});
