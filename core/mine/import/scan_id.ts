// The peer makes up the uuid of a queued prompt and cleans text its own way, so its events do not give our ids.
import { isSystemError } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { oneLine } from "../../base/text.ts";
import { transcriptAt } from "../../host/transcript/list.ts";
import { transcriptOfSession } from "../archive.ts";
import type { Remark } from "../remark.ts";
import { readOn } from "../scan/session.ts";
import type { SessionIndex } from "../sessions.ts";

type Spoken = Pick<Remark, "uuid" | "text" | "at">;

interface Known extends Pick<Remark, "id" | "uuid"> {
  digest: string;
  time: number;
}

const digestOf = (text: string): string => sha256(oneLine(text));

function known(id: string, { uuid, text, at }: Spoken): Known {
  return { id, uuid, digest: digestOf(text), time: Date.parse(at) };
}

function promptsIn(path: string | null): Known[] {
  const prompts: Known[] = [];
  try {
    for (const file of path === null ? [] : transcriptAt(path)) {
      readOn(file, undefined, ({ id, text }, { uuid, time }) => prompts.push(known(id, { uuid, text, at: time })));
    }
  } catch (error) {
    // A scan cannot read it either, and says so.
    if (!isSystemError(error)) throw error;
  }
  return prompts;
}

/** Finds the id that a scan has given, or will give, to an event of the peer's. Each transcript is read once. */
export function scanIdFinder(
  stored: readonly Remark[],
  index: SessionIndex,
): (event: Spoken & { session: string }) => string | undefined {
  const remarks = Map.groupBy(stored, ({ session }) => session);
  const sessions = new Map<string, { byUuid: Map<string, Known[]>; byWords: Map<string, Known[]> }>();
  return ({ session, uuid, text, at }) => {
    if (!sessions.has(session)) {
      const all = [
        ...(remarks.get(session) ?? []).map((remark) => known(remark.id, remark)),
        ...promptsIn(transcriptOfSession(session, index)),
      ];
      const byUuid = Map.groupBy(all.filter((one) => one.uuid !== ""), (one) => one.uuid);
      sessions.set(session, { byUuid, byWords: Map.groupBy(all, (one) => one.digest) });
    }
    const { byUuid, byWords } = sessions.get(session)!;
    const digest = digestOf(text);
    const inRecord = byUuid.get(uuid);
    if (inRecord) return (inRecord.find((one) => one.digest === digest) ?? inRecord[0]!).id;
    // The same words may have been said twice.
    const distance = ({ time }: Known): number => Math.abs(time - Date.parse(at));
    return byWords.get(digest)?.reduce((best, one) => distance(one) < distance(best) ? one : best).id;
  };
}
