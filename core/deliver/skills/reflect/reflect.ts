import type { TranscriptFile } from "../../../host/transcript/list.ts";
import { evidenceChecker, promote, type Verdict } from "../promoter.ts";
import type { Intent } from "../intent.ts";
import { liveSkills } from "../library.ts";
import { askForIntents, type Job, NO_CALL, type Report } from "./ask.ts";
import { enqueue, lease, settle, type Window } from "./backlog.ts";
import { reflectionPrompt } from "./prompts.ts";

interface Reflection extends Report {
  /** The windows that were given up, having failed too often. */
  abandoned: number;
}

/** The history names a proposal's session, so each is judged against the window that its evidence is from. */
function promoteAll({ layers, limits }: Job, intents: readonly Intent[], windows: readonly Window[]): Verdict[] {
  const sources = windows.map((window) => ({ ...window, fault: evidenceChecker(window.text) }));
  return intents.flatMap((intent) => {
    const { text, session } = sources.findLast(({ fault }) => fault(intent.evidence) === null) ?? sources.at(-1)!;
    return promote(layers, [intent], { transcript: text, session, limits });
  });
}

/** Learns, in at most one call, from what is new in the transcript and from a window that an earlier run left. */
export async function reflect(job: Job, transcript: TranscriptFile | undefined): Promise<Reflection> {
  const { layers, limits } = job;
  if (transcript) enqueue(layers, transcript);
  const windows = lease(layers);
  if (windows.length === 0) return { ...NO_CALL, abandoned: 0 };
  try {
    const prompt = reflectionPrompt(windows.map(({ text }) => text), layers, liveSkills(layers), limits);
    const { report, intents } = await askForIntents(job, prompt);
    const verdicts = promoteAll(job, intents, windows);
    const failed = report.failure !== null && !report.failure.outage;
    const abandoned = settle(layers, windows, report.outcome === "answered" ? "read" : failed ? "failed" : "unread");
    return { ...report, verdicts, abandoned };
  } catch (error) {
    settle(layers, windows, "unread");
    throw error;
  }
}
