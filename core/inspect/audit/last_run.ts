import { History } from "../../measure/history.ts";
import type { Root } from "../../base/store/root.ts";

export interface LastRun {
  time: number;
  /** False when no history has a date, and the time is that of `latest.json`. */
  fromHistory: boolean;
  /** The mean score with the rules, over that invocation's lines. */
  meanWith: number | null;
}

/** When a root's cases were last run, or null. */
export function lastRunOf(root: Root): LastRun | null {
  let last = { time: -Infinity, sum: 0, lines: 0 };
  const { earlier } = new History(root, ({ time, with: score }) => {
    if (time === null || time < last.time) return;
    if (time > last.time) last = { time, sum: 0, lines: 0 };
    if (score === null) return;
    last.sum += score;
    last.lines++;
  });
  const time = last.time === -Infinity ? earlier.time : last.time;
  if (time === null) return null;
  return { time, fromHistory: time === last.time, meanWith: last.lines === 0 ? null : last.sum / last.lines };
}
