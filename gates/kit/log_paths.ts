import { dirname, join } from "@std/path";
import { homeDir, stateDir, userPath } from "../../core/base/store/paths.ts";

/** The two logs, given the values of the `trace` section. */
export function logPaths(trace: Record<string, unknown>): { health: string; refusals: string } {
  const health = trace.ledger ? userPath(homeDir(), `${trace.ledger}`) : join(stateDir(), "hook-health.jsonl");
  return { health, refusals: join(dirname(health), "door-refusals.jsonl") };
}

/** Exists while the gate's last run was a crash. With no name, the folder of all of them. */
export function crashMarker(gate = ""): string {
  return join(stateDir(), "crashed", gate);
}
