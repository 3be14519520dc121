import { join } from "@std/path";
import { redact } from "../../base/redact.ts";
import { validateJson } from "../../base/validate.ts";
import { readText } from "../../base/store/files.ts";
import { type Damage, readJsonl } from "../../base/store/jsonl.ts";
import type { Remark } from "../remark.ts";
import { readRemarks, remarkId } from "../remarks.ts";
import { shortened } from "../scan/listener.ts";
import { SessionIndex } from "../sessions.ts";
import { AdaptEvent, AdaptQueueState } from "./adapt_format.ts";
import type { ProjectFinder } from "./project_names.ts";
import { scanIdFinder } from "./scan_id.ts";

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
      const text = shortened(whole);
      const id = scanId({ session, uuid, text, at: event.ts }) ?? remarkId(uuid || session, whole);
      if (consumed.has(`${session}:${uuid}`)) distilled.push(id);
      const project = findProject(event.project || event.project_name, [session]);
      remarks.push({
        ...{ id, session, uuid, text, score, at: event.ts },
        project: project?.id ?? "",
        project_name: project?.name ?? (event.project_name || event.project),
        signals: [...event.lexical, ...event.structural],
        before: {
          text: redact(event.prev_assistant_text),
          tools: event.prev_tools,
          files: event.prev_files.map(redact),
        },
      });
    }
  }
  return { remarks, distilled };
}
