// The clock and the counts of one skill. They are apart from `counters.ts`, which a hook loads to count.
import { ifReachable } from "../../base/errors.ts";
import { readText, writeAtomic } from "../../base/store/files.ts";
import { statOf } from "../../base/store/paths.ts";
import { countsPath, raise, requestsPath, total } from "./counters.ts";
import type { Layer } from "./layers.ts";

/** How a skill has fared on this machine. */
export interface Probation {
  /** The layer's request count when probation began. Null for a skill that was just moved back, cloned or pulled. */
  anchor: number | null;
  /** Requests since then. */
  age: number;
  uses: number;
  views: number;
}

export function probationOf(layer: Layer, name: string, uid: string): Probation {
  const [since, owner] = ifReachable(() => readText(countsPath(layer, name, "probation")))?.split(" ") ?? [];
  const anchor = owner === uid && Number.isInteger(Number(since)) ? Number(since) : null;
  return {
    anchor,
    age: anchor === null ? 0 : Math.max(0, total(requestsPath(layer)) - anchor),
    uses: total(countsPath(layer, name, "uses")),
    views: total(countsPath(layer, name, "views")),
  };
}

/** Starts the clock, now or `age` requests ago. The uid tells this skill from an earlier one of its name. */
export function startProbation(layer: Layer, name: string, uid: string, age: number = 0): void {
  raise(countsPath(layer, name, "uses"), 0);
  writeAtomic(countsPath(layer, name, "probation"), `${total(requestsPath(layer)) - age} ${uid}`);
}

/** Drops the counts and the clock, so that the skill starts afresh however it comes back. */
export function resetCounts(layer: Layer, name: string): void {
  if (statOf(countsPath(layer, name))) Deno.removeSync(countsPath(layer, name), { recursive: true });
}

export function restartProbation(layer: Layer, name: string, uid: string, age: number = 0): void {
  resetCounts(layer, name);
  startProbation(layer, name, uid, age);
}

export function addCounts(layer: Layer, name: string, { uses, views }: Pick<Probation, "uses" | "views">): void {
  raise(countsPath(layer, name, "uses"), uses);
  raise(countsPath(layer, name, "views"), views);
}
