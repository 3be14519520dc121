// Few sessions are long enough for a curation, so its tool calls are counted for the whole project.
import { join } from "@std/path";
import { raise, total } from "../../core/deliver/skills/counters.ts";
import type { Layers } from "../../core/deliver/skills/layers.ts";
import { withLock } from "../../core/base/store/lock.ts";

export function projectCallsPath([layer]: Layers): string {
  return join(layer.state, "tool-calls");
}

function claimedPath([layer]: Layers): string {
  return join(layer.state, "tool-calls-curated");
}

export function callsSinceCuration(layers: Layers): number {
  return total(projectCallsPath(layers)) - total(claimedPath(layers));
}

/** Whether a curation is due. Of several sessions that ask at once, one is told so. */
export function claimCuration(layers: Layers, every: number): boolean {
  return withLock(claimedPath(layers), () => {
    const calls = callsSinceCuration(layers);
    if (calls >= every) raise(claimedPath(layers), calls);
    return calls >= every;
  });
}
