// Writes the refusal and health logs. It is loaded only when there is something to write.
import { redact } from "../../core/base/redact.ts";
import { localStamp } from "../../core/base/time.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { spawnDetached } from "../../core/base/process/detach.ts";
import { writeAtomic } from "../../core/base/store/files.ts";
import { appendJsonl } from "../../core/base/store/jsonl.ts";
import { ensureStateDir } from "../../core/base/store/paths.ts";
import { CHAIN_CAP } from "./gate.ts";
import { logPaths } from "./config.ts";
import type { GateObjection, Objections } from "./objections.ts";
import { crashMarker } from "./run_gate.ts";

const DETAIL_LENGTH = 600;
const REASON_LENGTH = 2000;

export interface Health {
  gate: string;
  outcome: "crash" | "timeout" | "config" | "recovered";
  detail: string;
}

/** What one call has to log. There is no event for a task, or for a payload that could not be read. */
export interface LogEntries extends Partial<Objections> {
  event?: HookEvent;
  projectDir?: string;
  health: Health[];
}

/** ISO 8601 with the local offset. */
function stamp(): string {
  return localStamp().replace(/\d\d$/, ":$&");
}

/** Undefined while it is not known: the user has yet to answer, or the next Stop will tell. */
function tookEffect(action: GateObjection["action"], event: HookEvent): boolean | undefined {
  if (action === "asked") return undefined;
  return action === "refused" ? event.name === "beforeTool" || undefined : false;
}

function recordObjections(path: string, { event, projectDir, objections = [], sequels = [] }: LogEntries): void {
  if (!event) return;
  const at = stamp();
  appendJsonl(path, [
    // Whether a Stop refusal took effect is known only at the next Stop, and the log is append-only.
    ...sequels.map((sequel) => ({ kind: "sequel", at, ref: sequel.uid, took_effect: sequel.tookEffect })),
    ...objections.filter(({ action }) => action !== "capped").map(({ gate, objection, action, uid }) => ({
      at,
      door: objection.door ?? gate,
      event: event.hostName,
      reason_class: objection.class,
      session: event.sessionId,
      uid,
      gate,
      action,
      took_effect: tookEffect(action, event),
      rule: objection.rule,
      tool: event.call.name || undefined,
      project: projectDir,
      cwd: event.cwd,
      reason: redact(objection.reason).slice(0, REASON_LENGTH),
    })),
  ]);
}

async function announce(command: string[], { gate, outcome, detail }: Health): Promise<string | undefined> {
  if (command.length === 0 || outcome === "config") return undefined;
  const words = outcome === "recovered" ? ["--ok"] : ["--detail", detail, "--reproduce", `trimwrit gate ${gate}`];
  return await spawnDetached([...command, `hook:${gate}`, ...words]).then(() => "started", () => "failed");
}

export async function record(trace: Record<string, unknown>, entries: LogEntries): Promise<void> {
  const { event, objections = [], health } = entries;
  ensureStateDir();
  const paths = logPaths(trace);
  recordObjections(paths.refusals, entries);
  const common = { at: stamp(), event: event?.hostName ?? "", session: event?.sessionId ?? "", cwd: event?.cwd ?? "" };
  const rows: object[] = objections.filter(({ action }) => action === "capped")
    .map(({ gate }) => ({ ...common, hook: gate, outcome: "cap", blocks: CHAIN_CAP }));
  for (const { gate, outcome, detail: whole } of health) {
    const detail = redact(whole).slice(0, DETAIL_LENGTH);
    if (outcome === "recovered") await Deno.remove(crashMarker(gate)).catch(() => {/* Another hook was first. */});
    else if (outcome !== "config") writeAtomic(crashMarker(gate), "");
    const autofix = await announce(trace.on_crash_command as string[], { gate, outcome, detail });
    rows.push({ ...common, hook: gate, outcome, detail: detail || undefined, autofix });
  }
  appendJsonl(paths.health, rows);
}
