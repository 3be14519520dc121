// A pattern can backtrack for years, and nothing inside the process can interrupt it. So one that might runs in a child.
import * as v from "valibot";
import { messageOf, Refusal } from "../base/errors.ts";
import { selfCommand } from "../base/process/self.ts";
import { runProcess } from "../base/process/spawn.ts";
import { excerpt } from "../base/text.ts";
import { validateJson } from "../base/validate.ts";
import type { GraderPattern } from "./grader.ts";

export interface Search {
  pattern: GraderPattern;
  texts: string[];
}

/** The number of matches in each text, or why there is none to give. */
type Found = { hits: number[] } | { fault: string };

const Request = v.array(v.object({
  pattern: v.object({ source: v.string(), flags: v.string() }),
  texts: v.array(v.string()),
}));

/** One line of the child's output. The first has only the time. */
const Progress = v.object({ at: v.number(), hits: v.optional(v.array(v.number())), error: v.optional(v.string()) });

const FIRST_DEADLINE_MS = 3000;
const LAST_DEADLINE_MS = 60_000;
/** A pattern is blamed only when it had this long to itself, not when a slow start used up the deadline. */
const RUNAWAY_MS = 2000;
/** Searches that cannot take more steps than this end sooner than a child would start. */
const QUICK_STEPS = 50_000_000;

/** A bound on backtracking: each start, times each length of each repeat, times both ways of each `|` and `?`. */
function mostSteps({ pattern: { source, flags }, texts }: Search): number {
  const syntax = source.replace(/\\[^]/g, "x");
  if (!/[*+?{(]/.test(syntax)) return 0;
  // A repeated group, a back reference and a class of strings have no such bound.
  if (/\)[*+{]/.test(syntax) || /\\[1-9k]/.test(source) || flags.includes("v")) return Infinity;
  const count = (signs: RegExp): number => syntax.match(signs)?.length ?? 0;
  const [repeats, forks] = [count(/[*+{]/g), count(/\||(?<!\()\?/g)];
  return texts.reduce((steps, { length }) => steps + source.length * (length + 2) ** (repeats + 1) * 2 ** forks, 0);
}

/** The child's side: yields a line when it starts, and one as each search ends. */
export function* answerSearches(request: string): Generator<string> {
  const searches = validateJson(Request, request, "the request");
  const line = (result: object): string => JSON.stringify({ at: Date.now(), ...result });
  yield line({});
  for (const { pattern, texts } of searches) {
    try {
      const regex = new RegExp(pattern.source, `${pattern.flags}g`);
      yield line({ hits: texts.map((text) => text.match(regex)?.length ?? 0) });
    } catch (error) {
      yield line({ error: excerpt(messageOf(error).split(": ").at(-1)!, 80) });
    }
  }
}

/**
 * Gives back each search with its result. Runs quick searches here, and others in one child, and in another after each
 * that had to be stopped.
 */
export async function runSearches<S extends Search>(
  searches: readonly S[],
  signal?: AbortSignal,
): Promise<(S & Found)[]> {
  const found: Found[] = [];
  const request = (): string =>
    JSON.stringify(searches.slice(found.length).map(({ pattern, texts }) => ({ pattern, texts })));
  const fail = (what: string): void => {
    found.push({ fault: `the pattern ${excerpt(searches[found.length]!.pattern.written, 80)} ${what}` });
  };
  const take = (output: readonly string[]): v.InferOutput<typeof Progress>[] => {
    const lines = output.map((line) => validateJson(Progress, line, "match-patterns"));
    for (const { hits, error } of lines.slice(1)) hits ? found.push({ hits }) : fail(`cannot work: ${error}`);
    return lines;
  };
  if (searches.reduce((steps, search) => steps + mostSteps(search), 0) <= QUICK_STEPS) {
    signal?.throwIfAborted();
    take([...answerSearches(request())]);
  }
  for (let timeoutMs = FIRST_DEADLINE_MS; found.length < searches.length;) {
    const child = await runProcess([...selfCommand(), "match-patterns"], { stdin: request(), timeoutMs, signal });
    signal?.throwIfAborted();
    const lines = take(child.stdout.split("\n").slice(0, -1));
    if (found.length === searches.length) break;
    const last = lines.at(-1);
    if (last && child.ending === "exit") fail(`ended its process with code ${child.code}`);
    else if (last && Date.now() - last.at >= RUNAWAY_MS) {
      fail("runs away and was stopped. Look for a repeat inside a repeat, such as (a+)+");
    } else if (child.ending === "timeout" && timeoutMs < LAST_DEADLINE_MS) timeoutMs *= 2;
    else throw new Refusal(`could not start a process to run the patterns: ${excerpt(child.stderr, 200) || "timeout"}`);
  }
  return searches.map((search, at) => ({ ...search, ...found[at]! }));
}
