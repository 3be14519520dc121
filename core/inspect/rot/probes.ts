// The graders that can tell a breach in a conversation that is not their case.
import { Refusal } from "../../base/errors.ts";
import { matchesGlob } from "../../base/glob.ts";
import { loadCase } from "../../cases/case.ts";
import { type CaseFolder, listCases } from "../../cases/discover.ts";
import type { GraderPattern, Target, Test } from "../../cases/grader.ts";
import { outboxOf } from "../../cases/outbox.ts";
import { jsonSpellings } from "../../cases/grade.ts";
import { cites } from "../../rules/files/blocks.ts";
import type { ListedRule } from "../../rules/catalog.ts";
import { userPath } from "../../base/store/paths.ts";
import type { Outcome } from "./turns.ts";
import { addedBy } from "../../host/tool_call.ts";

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

/** Gives a function that finds a rule's probes, and says which of its cases or graders cannot be read. */
export function probeFinder(): (listed: ListedRule) => { probes: Probe[]; faults: string[] } {
  const folders = new Map<string, CaseFolder[]>();
  return (rule) => {
    const evals = rule.evals === null ? rule.root.evals : userPath(rule.root.dir, rule.evals);
    if (!folders.has(evals)) folders.set(evals, listCases({ evals }));
    const [probes, faults]: [Probe[], string[]] = [[], []];
    for (const folder of folders.get(evals)!.filter(({ name }) => rule.cases.some((item) => cites(item, name)))) {
      try {
        for (const { name, test, weight } of loadCase(folder).graders) {
          if (test.type === "broken") faults.push(`${folder.name}/${name}: ${test.reason}`);
          else if (weight > 0) probes.push(...probeOf(`${folder.name}/${name}`, test));
        }
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        faults.push(error.message);
      }
    }
    return { probes, faults };
  };
}
