// Writes the refusal and health logs. It is loaded only when there is something to write.
import { redact } from "../../core/base/redact.ts";
import { localStamp } from "../../core/base/time.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { spawnDetached } from "../../core/base/process/detach.ts";
import { writeAtomic } from "../../core/base/store/files.ts";
import { appendJsonl } from "../../core/base/store/jsonl.ts";
import { ensureStateDir } from "../../core/base/store/paths.ts";
import { CHAIN_CAP } from "./gate.ts";
import { crashMarker, logPaths } from "./log_paths.ts";
import type { Objections } from "./objections.ts";

const DETAIL_LENGTH = 600;
const REASON_LENGTH = 2000;

export interface Health {
  gate: string;
  outcome: "crash" | "timeout" | "config" | "recovered";
  detail: string;
}

/** ISO 8601 with the local offset. */
function stamp(): string {
  return localStamp().replace(/\d\d$/, ":$&");
}

function recordObjections(
  path: string,
  event: HookEvent,
  projectDir: string,
  { objections, sequels }: Objections,
): void {
  const at = stamp();
  appendJsonl(path, [
    // Whether a Stop refusal took effect is known only at the next Stop, and the log is append-only.
    ...sequels.map(({ uid, tookEffect }) => ({ kind: "sequel", at, ref: uid, took_effect: tookEffect })),
    ...objections.filter(({ action }) => action !== "capped").map(({ gate, objection, action, uid }) => ({
      at,
      door: objection.door ?? gate,
      event: event.hostName,
      reason_class: objection.class,
      session: event.sessionId,
      uid,
      gate,
      action,
      took_effect: action === "refused"
        ? event.name === "beforeTool" || undefined
        : action === "asked"
        ? undefined
        : false,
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

/** `event` is null for a payload that could not be read. */
export async function record(
  trace: Record<string, unknown>,
  event: HookEvent | null,
  projectDir: string,
  decided: Objections,
  health: readonly Health[],
): Promise<void> {
  ensureStateDir();
  const paths = logPaths(trace);
  if (event) recordObjections(paths.refusals, event, projectDir, decided);
  const common = { at: stamp(), event: event?.hostName ?? "", session: event?.sessionId ?? "", cwd: event?.cwd ?? "" };
  const rows: object[] = decided.objections.filter(({ action }) => action === "capped")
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
