import { readConfig } from "../config.ts";
import type { Gate } from "../gate.ts";

/** The settings that a hook in that folder would give the gate today. Refuses a config that would crash it. */
export async function configuredValues(gate: Gate, projectDir: string): Promise<Record<string, unknown>> {
  const config = await readConfig(projectDir, projectDir);
  return gate.toleratesBadConfig ? (await config.resolve(gate)).values : config.of(gate);
}
