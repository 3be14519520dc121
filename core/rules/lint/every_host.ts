// The findings of several hosts as one list.
import { realPath, userPath } from "../../base/store/paths.ts";
import { compareText } from "../../base/text.ts";
import type { HostName } from "../../host/host.ts";
import type { Finding } from "./finding.ts";

/** With several hosts, `host` is the one whose `trim` makes the fix. */
export type HostedFinding = Finding & { host?: HostName };

/** What an earlier host found on a line is not said again, unless only the later one has a fix for it. */
export function saidOnce(dir: string, lists: readonly { host: HostName; findings: Finding[] }[]): HostedFinding[] {
  if (lists.length === 1) return lists[0]!.findings;
  const said = new Map<string, HostedFinding[]>();
  for (const { host, findings } of lists) {
    const places = Map.groupBy(findings, ({ file, line, kind }) => `${realPath(userPath(dir, file))}:${line}:${kind}`);
    for (const [place, group] of places) {
      const earlier = said.get(place);
      if (earlier && (earlier.some(({ fix }) => fix) || !group.some(({ fix }) => fix))) continue;
      said.set(place, group.map((finding) => ({ ...finding, host })));
    }
  }
  return [...said.values()].flat().sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
}
