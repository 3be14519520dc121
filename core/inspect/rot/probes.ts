// What a turn leaves behind, and the graders that can tell a breach in it although it is not their case.
import { orRefusal, Refusal } from "../../base/errors.ts";
import { matchesGlob } from "../../base/glob.ts";
import { loadCase } from "../../cases/case.ts";
import type { CaseFolder } from "../../cases/discover.ts";
import type { GraderPattern, Target, Test } from "../../cases/grader.ts";
import { outboxOf } from "../../cases/outbox.ts";
import { jsonSpellings } from "../../cases/grade.ts";
import { cites } from "../../rules/files/blocks.ts";
import type { ListedRule } from "../../rules/catalog.ts";
import { userPath } from "../../base/store/paths.ts";
import type { Entry } from "../../host/transcript/entry.ts";
import { startsTurn } from "../../host/transcript/turn.ts";
import { addedBy, type ToolCall } from "../../host/tool_call.ts";

/** What one turn left behind. */
export interface Outcome {
  /** Of its prompt, which the copies in resumed and forked files keep. */
  uuid: string;
  session: string;
  /** When it was asked for, in milliseconds since the epoch. */
  time: number;
  /** The answer that it ended on. One that a Stop gate sent back is not it. */
  message: string;
  /** By id, without those that were not allowed to run. */
  calls: Map<string, ToolCall>;
}

/** The main conversation's turns that a person started. A `claude -p` run, such as a measurement, is none. */
export function* outcomesOf(entries: Iterable<Entry>): Generator<Outcome> {
  let turn: Outcome | undefined;
  for (const entry of entries) {
    if (entry.agentId) continue;
    if (entry.kind === "prompt" && startsTurn(entry)) {
      if (turn) yield turn;
      const { uuid, session, time, author } = entry;
      turn = author === "human" || entry.channel === "plan"
        ? { uuid, session, time: Date.parse(time), message: "", calls: new Map() }
        : undefined;
    }
    if (!turn) continue;
    if (entry.kind === "text") turn.message = entry.text;
    if (entry.kind === "denial") turn.calls.delete(entry.id);
    if (entry.kind === "call") {
      turn.calls.set(entry.id, entry.call);
      turn.message = "";
    }
  }
  if (turn) yield turn;
}

/** A pattern that must not occur, and where to look for it. */
export interface Probe {
  /** `case/grader`. */
  name: string;
  pattern: GraderPattern;
  texts(turn: Outcome): string[];
}

function spellings(value: unknown): string[] {
  return [...new Set(jsonSpellings(value))];
}

function textsOf(target: Target, turn: Outcome): string[] {
  const calls = [...turn.calls.values()];
  if (target.source === "last_message") return [turn.message];
  if (target.source === "outbox") return [outboxOf(turn.message)];
  if (target.source === "trace") {
    return spellings(calls.map(({ name, input }) => ({ name, input }))).map((json) => `${json}\n${turn.message}`);
  }
  const written = calls.flatMap(({ changes }) => changes).filter(({ kind }) => kind === "whole" || kind === "edit");
  if (target.source !== "file") return written.filter(({ kind }) => kind === "whole").map(({ path }) => path);
  return written.filter(({ path }) => matchesGlob(`**/${target.glob}`, path)).flatMap(addedBy);
}

/** A grader that requires something says nothing about an answer to another question, so only bans are taken. */
function probeOf(name: string, test: Test): Probe[] {
  if (test.type === "regex" && test.hits.max === 0) {
    return [{ name, pattern: test.pattern, texts: (turn) => textsOf(test.target, turn) }];
  }
  if (test.type !== "tool_used" || test.calls.max > 0 || test.call.input === null) return [];
  const texts = ({ calls }: Outcome): string[] =>
    [...calls.values()].filter((call) => call.name === test.call.tool).flatMap(({ input }) => spellings(input));
  return [{ name, pattern: test.call.input, texts }];
}

/** A rule's probes, and which of its cases or graders cannot be read. `casesIn` lists a folder of cases. */
export function probesOf(
  { root, evals, cases }: ListedRule,
  casesIn: (evals: string) => CaseFolder[],
): { probes: Probe[]; faults: string[] } {
  const folders = casesIn(evals === null ? root.evals : userPath(root.dir, evals));
  const [probes, faults]: [Probe[], string[]] = [[], []];
  for (const folder of folders.filter(({ name }) => cases.some((item) => cites(item, name)))) {
    const loaded = orRefusal(() => loadCase(folder));
    if (loaded instanceof Refusal) faults.push(loaded.message);
    for (const { name, test, weight } of loaded instanceof Refusal ? [] : loaded.graders) {
      if (test.type === "broken") faults.push(`${folder.name}/${name}: ${test.reason}`);
      else if (weight > 0) probes.push(...probeOf(`${folder.name}/${name}`, test));
    }
  }
  return { probes, faults };
}
