// Each pane has one file, which names the only wait that may still type there. So waits never stack.
import { delay } from "@std/async/delay";
import { join } from "@std/path";
import { shortHash } from "../../core/base/hash.ts";
import { readText, writeAtomic } from "../../core/base/store/files.ts";
import { ensureStateDir } from "../../core/base/store/paths.ts";

const STEP_MS = 1000;

function claimFile(): string {
  const pane = ["TMUX", "TMUX_PANE", "STY", "WINDOW"].map((name) => Deno.env.get(name));
  return join(ensureStateDir("resume"), shortHash(JSON.stringify(pane)));
}

/** The task `cancel`: ends any wait for this process's pane. */
export default function cancelWait(): void {
  writeAtomic(claimFile(), "");
}

/** Waits by the clock, which also runs while a laptop sleeps. False when it was cancelled or a later wait took over. */
export async function waitAlone(seconds: number): Promise<boolean> {
  const [file, claim, end] = [claimFile(), `${Deno.pid}`, Date.now() + seconds * 1000];
  writeAtomic(file, claim);
  // Even with no delay, the client needs a step to write its transcript and draw its prompt.
  do {
    await delay(STEP_MS);
    if (readText(file) !== claim) return false;
  } while (Date.now() < end);
  return true;
}
