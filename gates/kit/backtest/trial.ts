// A quick replay of every gate that can refuse, to show what one would have done.
import { asRefusal, Refusal } from "../../../core/base/errors.ts";
import { DAY_MS } from "../../../core/base/time.ts";
import { gatesSwitchedOn } from "../install/switched_on.ts";
import type { Gate } from "../gate.ts";
import { GATES } from "../../registry.ts";
import { readConfig } from "../config.ts";
import { readSettings } from "../../../core/host/installer.ts";
import { backtest } from "./backtest.ts";
import type { GateReport } from "./tally.ts";

/** The settings that a hook in that folder would give the gate today. Refuses a config that would crash it. */
export async function configuredValues(gate: Gate, projectDir: string): Promise<Record<string, unknown>> {
  const config = await readConfig(projectDir, projectDir);
  return gate.toleratesBadConfig ? (await config.resolve(gate)).values : config.of(gate);
}

export const TRIAL_DAYS = 30;
const LIMIT = { ms: 4000, tailBytes: 8 * 1024 * 1024 };

/** These enforce a way of working, so they would fire on nearly any history that was made without them. */
const BY_CHOICE = ["work-gate", "worktree-kit"];

export interface Trial {
  sessions: number;
  /** False when some of the period was not reached, or could not be read. */
  complete: boolean;
  /** The gates that would have fired, the busiest first. `installed` also holds for a plugin. */
  fired: (GateReport & { installed: boolean })[];
  /** The gates that are on already. */
  on: string[];
  crashed: string[];
  /** Why some gates were not tried. */
  faults: string[];
}

/** Tries the gates on the user's recent sessions in any project, with this project's config. */
export async function tryGates(projectDir: string): Promise<Trial> {
  const configs = new Map<Gate, object>();
  const faults = new Set<string>();
  for (const gate of GATES.filter(({ name, passive }) => !passive && !BY_CHOICE.includes(name))) {
    const values = await configuredValues(gate, projectDir).catch(asRefusal);
    if (values instanceof Refusal) faults.add(values.message);
    else configs.set(gate, values);
  }
  const { sessions, cutShort, unreadable, gates } = await backtest([...configs.keys()], {
    since: new Date(Date.now() - TRIAL_DAYS * DAY_MS),
    configOf: (gate) => configs.get(gate)!,
    examples: 1,
    limit: LIMIT,
  });
  const on = gatesSwitchedOn(readSettings(projectDir)).map(({ name }) => name);
  return {
    sessions,
    complete: !cutShort && unreadable.length === 0,
    fired: gates.filter(({ fired }) => fired > 0).sort((a, b) => b.fired - a.fired)
      .map((report) => ({ ...report, installed: on.includes(report.gate) })),
    on,
    crashed: gates.filter(({ first_crash }) => first_crash).map(({ gate }) => gate),
    faults: [...faults],
  };
}
