import type { Report } from "./report.ts";

export interface State {
  open: Finding[];
  /** The ids of the reviewers at work. */
  running: string[];
}

interface Finding {
  text: string;
  /** Reviewers that had started before it was found. They were not told of it, so they cannot clear it. */
  unknownTo: string[];
}

const NONE: State = { open: [], running: [] };
const MOST_SHOWN = 20;

export function started(agent: string, { open, running }: State = NONE): State {
  return {
    open: open.map(({ text, unknownTo }) => ({ text, unknownTo: unknownTo.filter((id) => id !== agent) })),
    running: [...new Set([...running, agent])],
  };
}

export function reported(agent: string, { critical, complete }: Report, { open, running }: State = NONE): State {
  const others = running.filter((id) => id !== agent);
  const found = new Set(critical);
  const kept = open.filter(({ text, unknownTo }) => !found.has(text) && (!complete || unknownTo.includes(agent)));
  return { open: [...kept, ...critical.map((text) => ({ text, unknownTo: others }))], running: others };
}

export function listed(open: readonly Finding[]): string {
  const more = open.length > MOST_SHOWN ? [`and ${open.length - MOST_SHOWN} more`] : [];
  return [...open.slice(0, MOST_SHOWN).map(({ text }) => `- ${text}`), ...more].join("\n");
}
