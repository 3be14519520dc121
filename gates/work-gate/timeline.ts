// A session's audit stream, with the refusals of every gate in their place.
import * as v from "valibot";
import { utcStamp } from "../../core/base/time.ts";
import { type Damage, readJsonl } from "../../core/base/store/jsonl.ts";
import { timelinePath } from "../../core/work/timeline.ts";
import { readRefusals, type RefusalRow } from "../kit/refusal_log.ts";

const Row = v.object({ at: v.string(), kind: v.string(), detail: v.string() });

export interface Timeline {
  events: v.InferOutput<typeof Row>[];
  refusals: number;
  questions: number;
  overrides: number;
  forged: number;
}

function isForgery({ gate, reason_class }: RefusalRow): boolean {
  return gate === "own-files" || reason_class === "leave_mode";
}

/** Oldest first. The refusal log has whole seconds, so the order within a second is not known. */
export function readTimeline(session: string, refusalLog: string, onDamage: (damage: Damage) => void): Timeline {
  const own = new Map([...readJsonl(timelinePath(session), Row, onDamage)].map((row) => [JSON.stringify(row), row]));
  const refusalRows = readRefusals(refusalLog, onDamage, (row) => row.session === session);
  const events = [
    ...own.values(),
    ...refusalRows.map((row) => ({
      at: row.at,
      kind: isForgery(row) ? "forged" : row.action === "allowed once" ? "override" : row.action,
      detail: `${row.gate} (${row.reason_class}): ${row.reason}`,
    })),
  ].filter(({ at }) => !Number.isNaN(Date.parse(at)))
    .map((row) => ({ ...row, at: utcStamp(new Date(row.at)) }))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const total = (kind: string): number => events.filter((event) => event.kind === kind).length;
  const refusals = refusalRows.filter(({ action }) => action === "refused").length;
  return { events, refusals, questions: total("asked"), overrides: total("override"), forged: total("forged") };
}
