import type { Damage } from "../core/base/store/jsonl.ts";
import { count } from "../core/base/text.ts";
import { placesSearched } from "../core/host/transcript/every_host.ts";
import { pendingRemarks } from "../core/mine/remarks.ts";
import { scanTranscripts } from "../core/mine/scan/scan.ts";
import { statOf } from "../core/base/store/paths.ts";
import { crashMarker } from "../gates/kit/run_gate.ts";
import { print, printJson, warn, warnDamage } from "./output.ts";

/** Scans and reports: what `mine scan` does, and `mine status` with `write` off. */
export function reportScan({ write, json }: { write: boolean; json: boolean }): void {
  const damage: Damage[] = [];
  const report = scanTranscripts({ write, damage });
  const { transcripts, prompts, candidates, unread, added, bytesRead, skipped, unreadable } = report;
  const stored = pendingRemarks(damage).length;
  const pending = write ? stored : stored + added;
  warnDamage(damage);
  for (const reason of unreadable) warn(`a transcript was left out: ${reason}`);
  if (statOf(crashMarker("capture"))) {
    warn("the capture gate failed when a session last ended. The health log says why.");
  }
  if (json) {
    const counts = { transcripts, prompts, candidates, unread, new: added, pending, bytes_read: bytesRead };
    return printJson<"mine scan">({ ...counts, skipped: { ...skipped, unreadable: unreadable.length } });
  }
  if (transcripts === 0) print(`there is no transcript in ${placesSearched()}.`);
  print(`${count(transcripts, "transcript")}, ${count(prompts, "prompt")}, ${count(candidates, "candidate")}`);
  if (unread > 0) {
    print(`${count(unread, "prompt")} in a language that the scan cannot read, left for distill to judge`);
  }
  print(`${added} ${write ? "new" : "not yet stored"}, ${pending} to distill`);
  const lost = Object.entries(skipped).filter(([, lines]) => lines > 0).map(([kind, lines]) => `${lines} ${kind}`);
  if (lost.length > 0) print(`lines skipped: ${lost.join(", ")}`, "yellow");
  if (!write && added > 0) print("next: trimwrit mine scan", "dim");
  else if (pending > 0) print("next: trimwrit mine distill", "dim");
}
