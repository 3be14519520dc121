import type { HookEvent } from "../../core/host/event.ts";
import { analyseCall } from "../../core/host/tool_call.ts";
import type { SessionStore } from "../../core/base/store/session.ts";
import type { GateContext } from "./gate.ts";

/** The part of a context that all the gates of one event share. */
export type Surroundings = Omit<GateContext, "config" | "state">;

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => made ??= make();
}

export function analysisOf({ call, cwd }: HookEvent): GateContext["analysis"] {
  return once(() => analyseCall(call, cwd));
}

export function surroundings(event: HookEvent, store: SessionStore): Surroundings {
  const awaited = event.name === "stop" && event.lastMessage.trim() ? event.lastMessage : undefined;
  const turn = once(async () =>
    (await import("../../core/host/transcript/tail.ts")).readTurn(event.transcriptPath, awaited)
  );
  return {
    projectDir: event.host.projectDir || event.cwd,
    now: new Date(),
    live: true,
    env: (name) => Deno.env.get(name),
    stateOf: (gate) => store.read(gate),
    message: async () => event.lastMessage.trim() ? event.lastMessage : (await turn()).message,
    turn,
    analysis: analysisOf(event),
  };
}
