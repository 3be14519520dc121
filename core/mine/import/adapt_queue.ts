import { join } from "@std/path";
import { memoized } from "../../base/memo.ts";
import { redact } from "../../base/redact.ts";
import { hideSecrets, redactFully } from "../../base/secrets.ts";
import { validateJson } from "../../base/validate.ts";
import { readText } from "../../base/store/files.ts";
import { type Damage, readJsonl } from "../../base/store/jsonl.ts";
import { readRemarks, type Remark, remarkId } from "../remarks.ts";
import { readNewPrompts } from "../scan/bookmarks.ts";
import { shortened } from "../scan/scorer.ts";
import type { SessionIndex } from "../sessions.ts";
import { AdaptEvent, AdaptQueueState } from "./adapt_format.ts";
import type { ProjectFinder } from "./project_names.ts";
import { ifReachable } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { oneLine } from "../../base/text.ts";
import { transcriptAt } from "../../host/transcript/list.ts";

/** The `session:uuid` keys of the events that the peer has distilled. */
export function readConsumed(folder: string): Set<string> {
  const path = join(folder, "data", "queue", "queue.state.json");
  return new Set(validateJson(AdaptQueueState, readText(path) ?? "{}", path).consumed);
}

/** The queue and the corpus as remarks, and those among them that were consumed. */
export function readQueue(
  folder: string,
  consumed: ReadonlySet<string>,
  findProject: ProjectFinder,
  damage: Damage[],
  index: SessionIndex,
): { remarks: Remark[]; distilled: Remark[] } {
  const scanId = scanIdFinder(readRemarks(damage), index);
  const remarks: Remark[] = [];
  const distilled: Remark[] = [];
  for (const file of ["queue/queue.jsonl", "corpus/events.jsonl"]) {
    for (const event of readJsonl(join(folder, "data", file), AdaptEvent, (line) => damage.push(line))) {
      const { session, uuid, score } = event;
      const whole = redact(event.text).trim();
      const text = shortened(hideSecrets(whole));
      const id = scanId({ session, uuid, text, at: event.ts }) ?? remarkId(uuid || session, whole);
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
      if (consumed.has(`${session}:${uuid}`)) distilled.push(remarks.at(-1)!);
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
  // What is out of reach here is so for a scan too, which says so.
  ifReachable(() => {
    for (const file of path === null ? [] : transcriptAt(path)) {
      readNewPrompts(file, undefined, ({ id, words }, { uuid, time }) => {
        prompts.push(known(id, { uuid, text: words().text, at: time }));
      });
    }
  });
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
  const knownIn = memoized((session: string) => {
    const all = [
      ...(remarks.get(session) ?? []).map((remark) => known(remark.id, remark)),
      ...promptsIn(index.transcript(session)),
    ];
    const byUuid = Map.groupBy(all.filter((one) => one.uuid !== ""), (one) => one.uuid);
    return { byUuid, byWords: Map.groupBy(all, (one) => one.digest) };
  });
  return ({ session, uuid, text, at }) => {
    const { byUuid, byWords } = knownIn(session);
    const digest = digestOf(text);
    const inRecord = byUuid.get(uuid);
    if (inRecord) return (inRecord.find((one) => one.digest === digest) ?? inRecord[0]!).id;
    // The same words may have been said twice.
    const distance = ({ time }: Known): number => Math.abs(time - Date.parse(at));
    return byWords.get(digest)?.reduce((best, one) => distance(one) < distance(best) ? one : best).id;
  };
}
