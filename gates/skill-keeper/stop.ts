import type { HookEvent } from "../../core/host/event.ts";
import { layersAt } from "../../core/deliver/skills/layers.ts";
import type { Effect, GateContext, Result } from "../kit/gate.ts";
import type { State } from "./calls.ts";
import { callsSinceCuration, projectCallsPath } from "./curation_due.ts";
import type { Config } from "./gate.ts";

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
