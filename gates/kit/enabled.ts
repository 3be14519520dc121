// Which gate plugins are on. Each leaves a marker named after its gate in a folder of the running session, since the
// settings do not tell: they miss `--plugin-dir`, `--setting-sources` and `claude plugin eval`.
// The shell lines that write the markers are in tools/package/hooks.ts.
import { join } from "@std/path";
import type { HookEvent } from "../../core/host/event.ts";
import { writeAtomic } from "../../core/base/store/files.ts";
import { ensureStateDir, stateDir, statOf } from "../../core/base/store/paths.ts";

/** A script, beside the markers, that runs the enabled gates. */
export const RELAY = ".relay";

/** The markers' folder, under the state folder. A resumed session keeps its id, so the client's process is in it too. */
export function markerFolder(sessionId: string, clientPid: string): string {
  return `sessions/${sessionId}/plugins-${clientPid}`;
}

/**
 * At SessionStart a marker may come after the core plugin has looked. So the plugin of a gate with that event runs the
 * enabled gates again once its marker is written, and the claim on the event keeps each to one run. Nothing else tells
 * that plugin where the program is.
 */
async function openSession(folder: string): Promise<void> {
  const { selfCommand } = await import("../../core/base/process/self.ts");
  const { shellQuote } = await import("../../core/base/shell/quote.ts");
  const script = `exec ${selfCommand().map(shellQuote).join(" ")} gate --enabled\n`;
  writeAtomic(join(ensureStateDir(folder), RELAY), script, { durable: false });
}

/** The names of the gates whose plugins are on in this session. */
export async function enabledGates({ name, sessionId, host: { pid: clientPid } }: HookEvent): Promise<string[]> {
  if (!/^[\w-]+$/.test(sessionId) || !/^\d*$/.test(clientPid)) return [];
  const folder = markerFolder(sessionId, clientPid);
  if (name === "sessionStart") await openSession(folder);
  const path = join(stateDir(), folder);
  if (!statOf(path)) return [];
  return [...Deno.readDirSync(path)].map((entry) => entry.name).filter((marker) => !marker.startsWith(".")).sort();
}
