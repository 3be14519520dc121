// A payload can be made up, so a reply counts only when the session's own transcript has it as the user's.
import { basename } from "@std/path";
import { landing } from "../../core/base/git/checkout.ts";
import { transcriptsDir } from "../../core/host/transcript/list.ts";
import { MAX_TURN_BYTES, readBackwards } from "../../core/host/transcript/tail.ts";
import { isInside } from "../../core/base/store/paths.ts";
import { readReply } from "../../core/work/replies.ts";
import type { Claim } from "../../core/work/state.ts";
import type { Scene } from "./scene.ts";

/** The client writes its transcript a little after the fact. */
const POLLS = 10;
const POLL_MS = 50;

/**
 * The agent can make up a payload only from a call, and that call comes after the user's last real words. So the search
 * ends at the first thing that the agent did before the claim, and an earlier "approved" cannot be used again.
 */
function recordOf(path: string, claim: Claim): string | null {
  const wanted = JSON.stringify(readReply(claim.words));
  for (const entry of readBackwards(path, MAX_TURN_BYTES)) {
    if (entry.agentId) continue;
    if (entry.kind === "prompt" && entry.author !== "agent" && JSON.stringify(readReply(entry.text)) === wanted) {
      return entry.uuid || entry.time;
    }
    if ((entry.kind === "call" || entry.kind === "text") && Date.parse(entry.time) < Date.parse(claim.at)) break;
  }
  return null;
}

/** The id of the record that holds the claim's words, or null. */
export async function proofOf({ event, context }: Scene, claim: Claim): Promise<string | null> {
  // A backtest takes its prompts from the transcript in the first place.
  if (!context.live) return crypto.randomUUID();
  const path = landing(event.transcriptPath);
  if (basename(path) !== `${event.sessionId}.jsonl` || !isInside(landing(transcriptsDir()), path)) return null;
  for (let poll = 0;; poll++) {
    const proof = recordOf(path, claim);
    if (proof !== null || poll === POLLS) return proof;
    await new Promise((wake) => setTimeout(wake, POLL_MS));
  }
}
