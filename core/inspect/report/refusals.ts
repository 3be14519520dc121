import * as v from "valibot";
import { compareText } from "../../base/text.ts";
import { IdTable } from "../../base/store/id_table.ts";
import type { Dated, Log } from "./log.ts";
import { sumOf } from "@std/collections/sum-of";

const text = v.fallback(v.optional(v.string(), ""), "");
const any = v.optional(v.unknown());

/** Any hook may write this log, so an object is enough. A `sequel` says what came of the refusal that is its `ref`. */
const ROW = v.object({ kind: text, ref: text, uid: text, door: text, at: any, took_effect: any });

export interface RefusalCounts extends Dated {
  took_effect: number;
  /** The busiest first. */
  by_door: [door: string, count: number][];
  malformed: number;
}

/** What a refusal log adds up to. A line that is there twice counts once. */
export function countRefusals(log: Log): RefusalCounts {
  const effects = new IdTable();
  const doors = new Map<string, number>();
  let tookEffect = 0;
  for (const row of log.rows(ROW)) {
    const effect = row.took_effect === true ? 1 : 0;
    if (row.kind === "sequel") {
      const before = effects.get(row.ref);
      if (before === undefined) continue;
      tookEffect += effect - before;
      effects.set(row.ref, effect);
    } else if (!row.uid || effects.get(row.uid) === undefined) {
      if (row.uid) effects.set(row.uid, effect);
      const door = row.door || "(unknown)";
      doors.set(door, (doors.get(door) ?? 0) + 1);
      tookEffect += effect;
      log.addTime(row.at);
    }
  }
  const byDoor = [...doors].sort(([a, m], [b, n]) => n - m || compareText(a, b));
  const total = sumOf(doors.values(), (times) => times);
  return { ...log.dated(total), took_effect: tookEffect, by_door: byDoor, malformed: log.malformed };
}
