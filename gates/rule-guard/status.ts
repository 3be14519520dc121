// Whether each guard is in force: the one answer of `doctor`, `rule list` and `rule guard`.
import { guardsInForce, type LoadedGuard } from "../../core/deliver/guard/in_force.ts";
import { whyNeverFires } from "../../core/deliver/guard/set.ts";
import { readConfig } from "../kit/config.ts";
import { enforcersIn } from "../rule-gate/enforcer.ts";
import { readSettings } from "../../core/host/installer.ts";
import gate from "./gate.ts";

/** Why something does not refuse, and what to do about it. Neither is part of the other's sentence. */
export interface Obstacle {
  why: string;
  fix: string;
}

export interface GuardStatus {
  /** Whether the client would start the gate. */
  installed: boolean;
  /** What keeps every guard from refusing. */
  gateObstacle: Obstacle | null;
  /** The guards of live rules. One with no `obstacle`, its own or the gate's, is in force. */
  guards: (LoadedGuard & { obstacle: Obstacle | null })[];
  /** Why a guard may be missing from them. */
  faults: string[];
}

function whyNotStarted(dir: string, managedDir?: string): Obstacle | null {
  const settings = readSettings(dir, managedDir);
  const off = settings.hooksOff;
  if (enforcersIn(settings.running).has(gate.name)) return null;
  if (off) return { why: `the rule-guard gate is off, because of ${off}`, fix: "Have that key removed." };
  const skipped = settings.files.find(({ fault }) => fault)?.fault;
  if (!skipped) return { why: "the rule-guard gate is off (not installed)", fix: "Run trimwrit install rule-guard." };
  const fix = "Mend that file, then run trimwrit install rule-guard.";
  return { why: `the rule-guard gate is off, and ${skipped}`, fix };
}

async function whyOnlyWarns(dir: string): Promise<Obstacle | null> {
  const { values, sources } = await (await readConfig(dir, dir)).resolve(gate);
  if (values.mode !== "warn") return null;
  return { why: `the rule-guard gate is set to warn in ${sources.get("mode")}`, fix: 'Remove its "mode".' };
}

/** For a session started in `dir`. */
export async function guardStatus(dir: string, managedDir?: string): Promise<GuardStatus> {
  const notStarted = whyNotStarted(dir, managedDir);
  const gateObstacle = notStarted ?? await whyOnlyWarns(dir);
  const { guards, faults } = guardsInForce(dir);
  const obstacleOf = ({ guard, name }: LoadedGuard): Obstacle | null => {
    const dead = whyNeverFires(guard);
    if (!dead) return gateObstacle;
    const fix = `Set it again with trimwrit rule guard ${name}: ${dead}`;
    return { why: `the guard of ${name} names what no call has`, fix };
  };
  return {
    installed: !notStarted,
    gateObstacle,
    faults,
    guards: guards.map((one) => ({ ...one, obstacle: obstacleOf(one) })),
  };
}

/** Whether the guard of the rule with this uid is in force, in the keys of `--json`. */
export function forceOf({ guards }: GuardStatus, uid: string): { in_force: boolean; why_not: string | null } {
  const found = guards.find((one) => one.uid === uid);
  const why = found ? found.obstacle?.why ?? null : "it is no live rule of this project with a sound guard";
  return { in_force: why === null, why_not: why };
}

/** A line for each distinct reason why one of these guards is not in force. */
export function obstacleLines(guards: GuardStatus["guards"]): string[] {
  return [
    ...new Set(guards.flatMap(({ obstacle }) => obstacle ? `not in force: ${obstacle.why}. ${obstacle.fix}` : [])),
  ];
}
