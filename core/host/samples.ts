// The payloads with which `doctor` tries our hooks. Importing it loads that part of the host.
import type { Interests } from "./event.ts";
import { functionsOf, host } from "./registry.ts";

const samples = await functionsOf("samples");
export const { noticeIn, variables } = samples;

/** Enough of them that each of these gates gets one that it handles. `event` is the host's own name. */
export function payloads(event: string, gates: readonly Interests[], cwd: string): string[] {
  const usual = samples.usualSample(event);
  const picks = gates.map((events) => host.hooks.hooksFor(events)[event] ?? [])
    .map((only) => only.length === 0 || only.includes(usual) ? usual : only[0]!.replaceAll("*", "sample"));
  return [...new Set(picks.length > 0 ? picks : [usual])].map((one) =>
    JSON.stringify(samples.payload(event, one, cwd))
  );
}
