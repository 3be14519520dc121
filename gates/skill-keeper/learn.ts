// The work that outlives the hook. Nobody reads its output, so the next session's note tells what it did and cost.
import { delay } from "@std/async/delay";
import { messageOf } from "../../core/base/errors.ts";
import { dollars } from "../../core/base/numbers.ts";
import { count, excerpt } from "../../core/base/text.ts";
import { amountIn, DEFAULT_USD } from "../../core/host/spender.ts";
import { transcriptAt } from "../../core/host/transcript/list.ts";
import { leaveNote } from "../../core/deliver/skills/note.ts";
import type { Job, Report } from "../../core/deliver/skills/reflect/ask.ts";
import { curate, isCurated } from "../../core/deliver/skills/reflect/curate.ts";
import { reflect } from "../../core/deliver/skills/reflect/reflect.ts";
import type { GateTask } from "../kit/gate.ts";
import { claimCuration } from "./due.ts";
import { jobFor } from "./job.ts";
import type { Config } from "./gate.ts";

/** The client writes a turn's last records a moment after it has started the Stop hooks. */
const TRANSCRIPT_LAG_MS = 300;

function noteCost({ layers, dailyCap, cap }: Job, what: string, { run, costUsd, failure }: Report, sequel = ""): void {
  if (run === 0) return;
  const failed = failure ? `failed (${excerpt(failure.reason, 160)})${sequel}, and ` : "";
  const cost = cap.unit === "dollars" ? dollars(costUsd) : `${amountIn(cap.unit, cap.used)} so far`;
  leaveNote(layers, [
    `a ${what} ${failed}cost ${cap.incomplete ? "about " : ""}${cost} (run ${run} of ${dailyCap} that day)`,
  ]);
}

/** Reflects on the transcript, if one is given, and then curates, if that is due. */
const learn: GateTask<Config> = async ({ args: [path], config, projectDir }) => {
  const job: Job = jobFor(config, projectDir, {
    program: "claude",
    maxUsd: DEFAULT_USD.question,
    signal: new AbortController().signal,
    onStatement: (text) => leaveNote(job.layers, [`learning began (${text})`]),
  });
  try {
    if (path !== undefined) {
      await delay(TRANSCRIPT_LAG_MS);
      const { abandoned, ...report } = await reflect(job, transcriptAt(path)[0]);
      noteCost(job, "reflection", report, abandoned ? `, gave up ${count(abandoned, "window")}` : ", kept its window");
    }
    if (claimCuration(job.layers, config.curate_every) && !isCurated(job.layers)) {
      noteCost(job, "curation", await curate(job));
    }
  } catch (error) {
    leaveNote(job.layers, [`learning failed (${excerpt(messageOf(error), 300)})`]);
    throw error;
  }
};

export default learn;
