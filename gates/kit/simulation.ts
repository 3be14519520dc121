import type { HookEvent } from "../../core/host/event.ts";
import type { Turn } from "../../core/host/transcript/turn.ts";
import { analysisOf, answerOf, type Gate, type GateContext, handles, type Result } from "./gate.ts";
import { defaultsOf } from "./settings.ts";

export const NO_TURN: Turn = { prompts: [], tools: [], message: "", previousMessage: "" };

/** Plays one session's events through gates, with their state in memory and no effect performed. */
export class Simulation {
  readonly #states = new Map<string, unknown>();

  constructor(readonly projectDir: string, readonly env: Record<string, string> = {}) {}

  /** `config` is laid over the gate's defaults. */
  async play(
    gate: Gate,
    event: HookEvent,
    { config = {}, turn = NO_TURN, now = new Date() }: { config?: object; turn?: Turn; now?: Date } = {},
  ): Promise<Result> {
    if (!handles(gate, event)) return {};
    const context: GateContext<Record<string, unknown>> = {
      config: { ...defaultsOf(gate), ...config },
      projectDir: this.projectDir,
      now,
      live: false,
      env: (name) => this.env[name],
      state: () => this.#states.get(gate.name),
      stateOf: (name) => this.#states.get(name),
      message: () => Promise.resolve(event.lastMessage.trim() ? event.lastMessage : turn.message),
      turn: () => Promise.resolve(turn),
      analysis: analysisOf(event),
    };
    const result = await answerOf(gate, event, context);
    if (result.update) this.#states.set(gate.name, result.update(this.#states.get(gate.name)));
    return result;
  }
}
