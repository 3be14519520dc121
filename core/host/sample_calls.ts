// What the hosts' samples for `doctor` share.
import type { HookProtocol, Interests } from "./event.ts";

/** The tools or causes to sample so that each gate gets a payload that it handles. `usual` serves where it can. */
export function samplesFor(hooks: HookProtocol, event: string, gates: readonly Interests[], usual: string): string[] {
  const picks = gates.map((events) => hooks.hooksFor(events)[event] ?? [])
    .map((only) => only.length === 0 || only.includes(usual) ? usual : only[0]!.replaceAll("*", "sample"));
  return picks.length > 0 ? [...new Set(picks)] : [usual];
}
