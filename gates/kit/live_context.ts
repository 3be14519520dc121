import { dialectOf, type HookEvent, inputText } from "../../core/host/event.ts";
import { analyseLazily } from "../../core/shell/plain.ts";
import type { SessionStore } from "../../core/store/session.ts";
import type { GateContext } from "./gate.ts";

/** The part of a context that all the gates of one event share. */
export type Surroundings = Omit<GateContext, "config" | "state">;

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => made ??= make();
}

export function shellOf(event: HookEvent): GateContext["shell"] {
  return once(() => analyseLazily(inputText(event, "command"), event.cwd, dialectOf(event.toolName)));
}

export function surroundings(event: HookEvent, store: SessionStore): Surroundings {
  const awaited = event.name === "Stop" && event.lastMessage.trim() ? event.lastMessage : undefined;
  const turn = once(async () =>
    (await import("../../core/host/transcript/tail.ts")).readTurn(event.transcriptPath, awaited)
  );
  return {
    projectDir: Deno.env.get("CLAUDE_PROJECT_DIR") || event.cwd,
    now: new Date(),
    live: true,
    env: (name) => Deno.env.get(name),
    stateOf: (gate) => store.read(gate),
    message: async () => event.lastMessage.trim() ? event.lastMessage : (await turn()).message,
    turn,
    shell: shellOf(event),
  };
}
