import type { HookEvent } from "../../core/host/event.ts";
import { readConfig } from "../../gates/kit/config.ts";
import { type Gate, handles } from "../../gates/kit/gate.ts";
import { withOwnFiles } from "../../gates/kit/own_files.ts";
import { type Outcome, runGate } from "../../gates/kit/run_gate.ts";
import { Simulation } from "../../gates/kit/simulation.ts";

export interface Objection {
  gate: string;
  /** `warn` and `crash` let the call through. */
  action: "refuse" | "ask" | "warn" | "crash";
  reason: string;
}

function objectionOf({ gate: { name: gate }, config, result, mistake, breakdown }: Outcome): Objection[] {
  const reason = breakdown?.detail ?? mistake ?? (result.refuse ?? result.ask)?.reason;
  if (reason === undefined) return [];
  if (!result.refuse && !result.ask) return [{ gate, action: "crash", reason }];
  if (config.values.mode === "warn") return [{ gate, action: "warn", reason }];
  return [{ gate, action: result.refuse ? "refuse" : "ask", reason }];
}

/** What these gates, as they are configured, would say of the first call of a session. Nothing is run or recorded. */
export async function objectionsTo(event: HookEvent, gates: readonly Gate[], projectDir: string): Promise<Objection[]> {
  const files = await readConfig(projectDir, projectDir);
  const context = new Simulation(projectDir, Deno.env.toObject()).contextFor(event);
  const concerned = withOwnFiles(gates).filter((gate) => handles(gate, event));
  return (await Promise.all(concerned.map((gate) => runGate(gate, event, files, context)))).flatMap(objectionOf);
}
