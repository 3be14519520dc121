import { runnable } from "../../core/base/install/own_command.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { detect } from "../../core/mine/scan/detect.ts";
import type { Result } from "../kit/gate.ts";

/** Pushback opens or closes a prompt. What lies between these many characters from each end is pasted material. */
const EDGE = 1000;

const NOTICE = "This prompt reads like a correction of your work. If it is one, deal with it first, then record the " +
  "user's exact words: run trimwrit log 'WORDS' --tag KIND-OF-MISTAKE";

/** Code goes before the cut, which could part a fence from its end. */
function edgesOf(prompt: string): string {
  const unfenced = prompt.split("```").filter((_, index) => index % 2 === 0).join("\n");
  return unfenced.length > 2 * EDGE ? `${unfenced.slice(0, EDGE)}\n\n${unfenced.slice(-EDGE)}` : unfenced;
}

export default function check(event: HookEvent): Result {
  // The words alone decide, so that no transcript is read while the user waits.
  const { kind } = detect(edgesOf(event.typedPrompt ?? ""), { answered: true });
  return kind === "strong" ? { context: [{ text: runnable(NOTICE), priority: 0 }] } : {};
}
