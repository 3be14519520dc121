import { join } from "@std/path";
import { redact } from "../../base/redact.ts";
import { hideSecrets, redactFully } from "../../base/secrets.ts";
import { validateJson } from "../../base/validate.ts";
import { readText } from "../../base/store/files.ts";
import { type Damage, readJsonl } from "../../base/store/jsonl.ts";
import { readRemarks, type Remark, remarkId } from "../remarks.ts";
import { shortened } from "../scan/scorer.ts";
import { SessionIndex, transcriptOfSession } from "../sessions.ts";
import { AdaptEvent, AdaptQueueState } from "./adapt_format.ts";
import type { ProjectFinder } from "./project_names.ts";
import { isSystemError } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { oneLine } from "../../base/text.ts";
import { transcriptAt } from "../../host/transcript/list.ts";
import { readOn } from "../scan/session.ts";

/** The `session:uuid` keys of the events that the peer has distilled. */
export function readConsumed(folder: string): Set<string> {
  const path = join(folder, "data", "queue", "queue.state.json");
  return new Set(validateJson(AdaptQueueState, readText(path) ?? "{}", path).consumed);
}

/** The queue and the corpus as remarks, and the ids of those among them that were consumed. */
export function readQueue(
  folder: string,
  consumed: ReadonlySet<string>,
  findProject: ProjectFinder,
  onDamage: (damage: Damage) => void,
  index: SessionIndex = new SessionIndex(),
): { remarks: Remark[]; distilled: string[] } {
  const scanId = scanIdFinder(readRemarks(onDamage), index);
  const remarks: Remark[] = [];
  const distilled: string[] = [];
  for (const file of ["queue/queue.jsonl", "corpus/events.jsonl"]) {
    for (const event of readJsonl(join(folder, "data", file), AdaptEvent, onDamage)) {
      const { session, uuid, score } = event;
      const whole = redact(event.text).trim();
      const text = shortened(hideSecrets(whole));
      const id = scanId({ session, uuid, text, at: event.ts }) ?? remarkId(uuid || session, whole);
      if (consumed.has(`${session}:${uuid}`)) distilled.push(id);
      const project = findProject(event.project || event.project_name, [session]);
      remarks.push({
        ...{ id, session, uuid, text, score, at: event.ts },
        project: project?.id ?? "",
        project_name: project?.name ?? (event.project_name || event.project),
        signals: [...event.lexical, ...event.structural],
        before: {
          text: redactFully(event.prev_assistant_text),
          tools: event.prev_tools,
          files: event.prev_files.map(redactFully),
        },
      });
    }
  }
  return { remarks, distilled };
}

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
      readOn(
        file,
        undefined,
        ({ id, words }, { uuid, time }) => prompts.push(known(id, { uuid, text: words().text, at: time })),
      );
    }
  } catch (error) {
    // A scan cannot read it either, and says so.
    if (!isSystemError(error)) throw error;
  }
  return prompts;
}

/**
 * Finds the id that a scan has given, or will give, to an event of the peer's. Each transcript is read once.
 * The peer makes up the uuid of a queued prompt and cleans text its own way, so its events do not give our ids.
 */
function scanIdFinder(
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
