// When a reflection or a curation is due. Few sessions are long enough for a curation, so its tool calls are counted
// for the whole project.
import { join } from "@std/path";
import { withLock } from "../../core/base/store/lock.ts";
import { raise, total } from "../../core/deliver/skills/counters.ts";
import { type Layers, layersAt } from "../../core/deliver/skills/layers.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { Effect, GateContext, Result } from "../kit/gate.ts";
import type { Config, State } from "./gate.ts";

function projectCallsPath([layer]: Layers): string {
  return join(layer.state, "tool-calls");
}

function claimedPath([layer]: Layers): string {
  return join(layer.state, "tool-calls-curated");
}

function callsSinceCuration(layers: Layers): number {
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

/** Adds the turn's tool calls to the project's, and starts whatever they have made due. */
export function afterCalls(
  { transcriptPath }: HookEvent,
  { config, projectDir }: GateContext<Config, State>,
  { added, reflected }: State,
  calls: number,
): Result<State> {
  const layers = layersAt(projectDir);
  const reflects = calls - reflected >= config.reflect_every && transcriptPath !== "";
  const curates = callsSinceCuration(layers) + calls - added >= config.curate_every;
  const effects: Effect[] = [{ kind: "append", path: projectCallsPath(layers), text: ".".repeat(calls - added) }];
  if (reflects || curates) {
    effects.push({ kind: "task", name: "learn", args: reflects ? [transcriptPath] : [], detached: true });
  }
  return { effects, update: () => ({ added: calls, reflected: reflects ? calls : reflected }) };
}
