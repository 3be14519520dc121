import { join } from "@std/path";
import { kindOf } from "../../base/store/folders.ts";
import { latestPath } from "../../measure/latest.ts";
import { historyLines } from "../report/history_lines.ts";
import { Log } from "../report/log.ts";
import type { Root } from "../../base/store/root.ts";

export interface LastRun {
  time: number;
  /** False when no history has a date, and the time is that of `latest.json`. */
  fromHistory: boolean;
  /** The mean score with the rules, over that invocation's lines. */
  meanWith: number | null;
}

function inHistory(log: Log): LastRun | null {
  let last = { time: -Infinity, sum: 0, lines: 0 };
  for (const { time, with: score } of historyLines(log)) {
    if (time === null || time < last.time) continue;
    if (time > last.time) last = { time, sum: 0, lines: 0 };
    if (score === null) continue;
    last.sum += score;
    last.lines++;
  }
  if (last.time === -Infinity) return null;
  return { time: last.time, fromHistory: true, meanWith: last.lines === 0 ? null : last.sum / last.lines };
}

/** When a root's cases were last run, or null. */
export function lastRunOf(root: Root): LastRun | null {
  const history = join(root.results, "history.jsonl");
  const last = kindOf(history) === "file" ? inHistory(new Log(history)) : null;
  if (last) return last;
  const written = kindOf(latestPath(root)) === "file" ? Deno.statSync(latestPath(root)).mtime : null;
  return written && { time: written.getTime(), fromHistory: false, meanWith: null };
}
