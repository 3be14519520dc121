import { messageOf } from "../../core/base/errors.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { type GateConfig, readConfig } from "../../gates/kit/config.ts";
import { type Gate, handles } from "../../gates/kit/gate.ts";
import { withOwnFiles } from "../../gates/kit/own_files.ts";
import { Simulation } from "../../gates/kit/simulation.ts";

export interface Objection {
  gate: string;
  /** `warn` and `crash` let the call through. */
  action: "refuse" | "ask" | "warn" | "crash";
  reason: string;
}

/** As in a hook, a gate that fails closed refuses when its config is wrong or it crashes. */
async function objectionOf(gate: Gate, event: HookEvent, files: GateConfig, run: Simulation): Promise<Objection[]> {
  const { values: config, faults: [mistake = files.unreadable] } = await files.resolve(gate);
  const says = (action: Objection["action"], reason: string): Objection[] => [
    { gate: gate.name, action: action !== "crash" && config.mode === "warn" ? "warn" : action, reason },
  ];
  const broken = (why: string): Objection[] => says(gate.failsClosed?.(event, config) ? "refuse" : "crash", why);
  if (mistake && gate.failsClosed?.(event, config)) return broken(mistake);
  if (files.fatal && !gate.toleratesBadConfig) return broken(files.fatal);
  try {
    const { refuse, ask } = await run.play(gate, event, { config });
    return refuse ? says("refuse", refuse.reason) : ask ? says("ask", ask.reason) : [];
  } catch (error) {
    return broken(messageOf(error));
  }
}

/** What these gates, as they are configured, would say of the first call of a session. Nothing is run or recorded. */
export async function objectionsTo(event: HookEvent, gates: readonly Gate[], projectDir: string): Promise<Objection[]> {
  const [files, run] = [await readConfig(projectDir, projectDir), new Simulation(projectDir, Deno.env.toObject())];
  const concerned = withOwnFiles(gates).filter((gate) => handles(gate, event));
  return (await Promise.all(concerned.map((gate) => objectionOf(gate, event, files, run)))).flat();
}
