// Work that is driven by hand again and again draws no complaint, so no correction signal finds it.
import { memoized } from "../../base/memo.ts";
import { compareText } from "../../base/text.ts";
import { ifReachable } from "../../base/errors.ts";
import { everyTranscript, readTranscript } from "../../host/transcript/every_host.ts";
import { startsTurn } from "../../host/transcript/turn.ts";
import { PromptScorer, type ScoredPrompt } from "../scan/scorer.ts";
import { detect, isCandidate } from "../scan/detect.ts";
import type { Tools } from "../../host/host.ts";
import type { ToolCall } from "../../host/tool_call.ts";
import { projectAt } from "../sessions.ts";

const SHORTEST = 3;
const LONGEST = 8;

export interface Workflow {
  /** Tool names, as `Skill(name)` and `Agent(type)` for those two. */
  steps: string[];
  /** The turns that hold it. */
  occurrences: number;
  sessions: number;
  projects: string[];
}

interface Span {
  /** The id of its first call, which copies in resumed and forked files keep. */
  id: string;
  cwd: string;
  steps: string[];
  spoiled: boolean;
}

function stepOf(call: ToolCall, tools: Tools): string {
  if (call.kind === "skill" && call.skill) return `${call.name}(${call.skill})`;
  return call.kind === "subagent" ? `${call.name}(${call.agent || tools.defaultAgent})` : call.name;
}

/** Asking for the same work again is the very thing that is looked for, so a repeat alone is no objection. */
function isObjection(scored: ScoredPrompt | undefined): boolean {
  if (scored === undefined || !isCandidate(scored)) return false;
  return !scored.around.repeat || isCandidate(detect(scored.words().text, { ...scored.around, repeat: false }));
}

/** The turns that a human asked for and did not correct, deny or interrupt. */
function cleanSpans(path: string, tools: Tools): Span[] {
  const scorer = new PromptScorer();
  const spans: Span[] = [];
  for (const entry of readTranscript(path, { outputs: false })) {
    if (entry.agentId) continue;
    const span = spans.at(-1);
    const corrected = isObjection(scorer.read(entry));
    if (span && (corrected || entry.kind === "interrupt" || entry.kind === "denial")) span.spoiled = true;
    if (entry.kind === "prompt" && startsTurn(entry)) {
      spans.push({ id: "", cwd: entry.cwd, steps: [], spoiled: entry.author !== "human" && entry.channel !== "plan" });
    } else if (span && entry.kind === "call" && !tools.housekeeping.includes(entry.call.name)) {
      span.id ||= `${entry.uuid} ${entry.id}`;
      const step = stepOf(entry.call, tools);
      if (step !== span.steps.at(-1)) span.steps.push(step);
    }
  }
  return spans.filter(({ spoiled, steps }) => !spoiled && steps.length >= SHORTEST);
}

function sequencesIn(steps: readonly string[], tools: Tools): Set<string> {
  const sequences = new Set<string>();
  for (let start = 0; start < steps.length; start++) {
    for (let end = start + SHORTEST; end <= Math.min(steps.length, start + LONGEST); end++) {
      const run = steps.slice(start, end);
      if (!run.every((step) => tools.everyday.includes(step))) sequences.add(run.join("\n"));
    }
  }
  return sequences;
}

/** Drops a sequence that occurs only as a part of a longer one. */
function longestOf(workflows: readonly Workflow[]): Workflow[] {
  const key = (steps: readonly string[], occurrences: number): string => [occurrences, ...steps].join("\n");
  const parts = new Set(
    workflows.flatMap(({ steps, occurrences }) =>
      [steps.slice(1), steps.slice(0, -1)].map((part) => key(part, occurrences))
    ),
  );
  return workflows.filter(({ steps, occurrences }) => !parts.has(key(steps, occurrences)));
}

/** Sequences of 3 to 8 tools that at least `fewest` turns hold, the most frequent first. */
export function findWorkflows(fewest: number, project?: string): Workflow[] {
  const projectOf = memoized(projectAt);
  const seen = new Set<string>();
  const found = new Map<string, { occurrences: number; sessions: number; last: string; projects: string[] }>();
  for (const { path, host: { tools } } of everyTranscript({ project })) {
    for (const { id, cwd, steps } of ifReachable(() => cleanSpans(path, tools)) ?? []) {
      if (seen.has(id)) continue;
      seen.add(id);
      const { name } = projectOf(cwd);
      for (const sequence of sequencesIn(steps, tools)) {
        const tally = found.get(sequence) ?? { occurrences: 0, sessions: 0, last: "", projects: [] };
        tally.occurrences++;
        if (tally.last !== path) tally.sessions++;
        if (!tally.projects.includes(name)) tally.projects.push(name);
        found.set(sequence, Object.assign(tally, { last: path }));
      }
    }
  }
  const frequent = [...found].filter(([, { occurrences }]) => occurrences >= fewest)
    .sort(([a, x], [b, y]) => y.occurrences - x.occurrences || compareText(a, b));
  return longestOf(frequent.map(([sequence, { occurrences, sessions, projects }]) => (
    { steps: sequence.split("\n"), occurrences, sessions, projects: projects.sort(compareText) }
  )));
}
