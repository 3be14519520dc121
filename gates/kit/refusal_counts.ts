import { compareText } from "../../core/base/text.ts";
import { projectOf } from "../../core/base/git/project.ts";
import { isInside } from "../../core/base/store/paths.ts";
import type { Root } from "../../core/base/store/root.ts";
import type { RefusalRow } from "./refusal_log.ts";

type Counts = [name: string, count: number][];

/** Counts alone: a refusal's reason can quote a command from any project. */
export interface GateCounts {
  kind: "gate";
  name: string;
  /** The actions that it stopped, on this machine and in this project. */
  refused: number;
  here: number;
  actions: Counts;
  reasons: Counts;
}

function countBy(rows: readonly RefusalRow[], key: (row: RefusalRow) => string): Counts {
  return [...Map.groupBy(rows, key)].map(([name, { length }]): Counts[0] => [name, length]).sort((a, b) => b[1] - a[1]);
}

/** Each gate that the rows name, the busiest first. */
export function countByGate(root: Root, log: readonly RefusalRow[]): GateCounts[] {
  const folders = [root.dir, projectOf(root.dir).dir];
  return [...Map.groupBy(log, ({ gate, door }) => gate || door)]
    .map(([name, rows]): GateCounts => {
      const refused = rows.filter(({ action }) => action === "refused");
      return {
        kind: "gate",
        name,
        refused: refused.length,
        here: refused.filter(({ project }) => project && folders.some((folder) => isInside(folder, project))).length,
        actions: countBy(rows, ({ action }) => action),
        reasons: countBy(rows, ({ reason_class }) => reason_class || "unknown"),
      };
    }).sort((a, b) => b.refused - a.refused || compareText(a.name, b.name));
}
