import type { HookEvent } from "../../core/host/event.ts";
import type { Turn } from "../../core/host/transcript/turn.ts";
import { analysisOf, answerOf, type Gate, handles, type Result } from "./gate.ts";
import type { SharedContext } from "./run_gate.ts";
import { defaultsOf } from "./settings.ts";

export const NO_TURN: Turn = { prompts: [], tools: [], message: "", previousMessage: "" };

/** Plays one session's events through gates, with their state in memory and no effect performed. */
export class Simulation {
  readonly #states = new Map<string, unknown>();

  constructor(readonly projectDir: string, readonly env: Record<string, string> = {}) {}

  contextFor(event: HookEvent, turn: Turn = NO_TURN, now: Date = new Date()): SharedContext {
    return {
      projectDir: this.projectDir,
      now,
      live: false,
      env: (name) => this.env[name],
      stateOf: (name) => this.#states.get(name),
      message: () => Promise.resolve(event.lastMessage.trim() ? event.lastMessage : turn.message),
      turn: () => Promise.resolve(turn),
      analysis: analysisOf(event),
    };
  }

  /** `config` is laid over the gate's defaults. */
  async play(gate: Gate, event: HookEvent, given: { config?: object; turn?: Turn; now?: Date } = {}): Promise<Result> {
    if (!handles(gate, event)) return {};
    const config = { ...defaultsOf(gate), ...given.config };
    const state = (): unknown => this.#states.get(gate.name);
    const result = await answerOf(gate, event, { ...this.contextFor(event, given.turn, given.now), config, state });
    if (result.update) this.#states.set(gate.name, result.update(state()));
    return result;
  }
}
