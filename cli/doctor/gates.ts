import * as v from "valibot";
import { count } from "../../core/base/text.ts";
import { type Diagnosis, failure, orOk, warning } from "../../core/upkeep/doctor/check.ts";
import { readJsonl } from "../../core/base/store/jsonl.ts";
import { readConfig, TRACE } from "../../gates/kit/config.ts";
import { GATES } from "../../gates/registry.ts";
import { guardStatus } from "../../gates/rule-guard/status.ts";
import { gateLogs } from "../refusals.ts";
import { DAY_MS } from "../../core/base/time.ts";

const RECENT_DAYS = 7;

const Health = v.object({ at: v.string(), hook: v.string(), outcome: v.string(), detail: v.optional(v.string(), "") });

/** Every section of the gates' config, whether or not its gate is on. */
export async function checkConfig(dir: string): Promise<Diagnosis[]> {
  const config = await readConfig(dir, dir);
  const sections = await Promise.all([...GATES, TRACE].map((section) => config.resolve(section)));
  return orOk([
    ...config.layers.flatMap(({ fault }) => fault ? [failure(fault, "Mend the file.")] : []),
    ...config.strays.map((stray) => failure(stray, "Rename, join or remove it. trimwrit gate --list has the names.")),
    ...sections.flatMap(({ faults }) => faults)
      .map((fault) => failure(fault, "Change or remove the key. trimwrit gate --list NAME shows a gate's settings.")),
    ...sections.flatMap(({ withheld }) => withheld).map((why) =>
      warning(why, "Read the file, then run trimwrit trust.")
    ),
  ], "no mistake in the gates' config");
}

/** The guards that are not in force. */
export async function checkGuards(dir: string): Promise<Diagnosis[]> {
  const { guards, faults, gateObstacle } = await guardStatus(dir);
  const idle = gateObstacle && guards.length > 0 ? [gateObstacle] : [];
  return [
    ...idle.map(({ why, fix }) =>
      warning(`${why}, which leaves the guards of ${count(guards.length, "live rule")} not in force`, fix)
    ),
    ...guards.flatMap(({ obstacle }) =>
      obstacle && obstacle !== gateObstacle ? failure(`${obstacle.why}, and is not in force`, obstacle.fix) : []
    ),
    // The check of the ledgers names their damaged lines.
    ...faults.filter((fault) => fault.startsWith("the guard of ")).map((fault) =>
      warning(fault, "Set it again with trimwrit rule guard.")
    ),
  ];
}

/** A crash is a failure while its gate is on and has not run cleanly since. */
export async function checkCrashes(dir: string, gatesOn: readonly string[], now: Date): Promise<Diagnosis[]> {
  const { health } = await gateLogs(dir);
  const crashes = new Map<string, { times: number; detail: string; recovered: boolean }>();
  for (const { at, hook, outcome, detail } of readJsonl(health, Health, () => {/* A torn line names no gate. */})) {
    if (Number(now) - Date.parse(at) > RECENT_DAYS * DAY_MS) continue;
    const earlier = crashes.get(hook);
    if (outcome === "recovered" && earlier) earlier.recovered = true;
    if (outcome !== "crash" && outcome !== "timeout") continue;
    crashes.set(hook, { times: (earlier?.times ?? 0) + 1, detail: detail || outcome, recovered: false });
  }
  const findings = Array.from(crashes, ([gate, { times, detail, recovered }]) => {
    const seen = `${gate} broke ${count(times, "time")} in ${RECENT_DAYS} days, last with: ${detail}`;
    return !recovered && gatesOn.includes(gate)
      ? failure(seen, `Put the cause right, or run trimwrit uninstall ${gate}. One clean run of the gate clears this.`)
      : warning(`${seen}${recovered ? " (it has recovered)" : ""}`, `If it happens again, read ${health}.`);
  });
  return orOk(findings, `none in ${RECENT_DAYS} days`);
}
