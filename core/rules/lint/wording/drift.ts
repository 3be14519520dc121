// Two hosts' files that were one text, and are no longer. Only the history can tell them from two that always differed.
import { basename, dirname, join } from "@std/path";
import { displayPath, realPath } from "../../../base/store/paths.ts";
import { count } from "../../../base/text.ts";
import { textOrNote } from "../../../host/harness/piece.ts";
import { loadedAs, type View } from "../../../host/harness/views.ts";
import type { Check } from "../check.ts";
import type { Finding } from "../finding.ts";
import { shortCommit, versionsOf } from "../project/history.ts";
import type { Repository } from "../project/repository.ts";

/** The better source comes first. The first cannot import, since Codex does not. */
const NAMES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
const LEAST_LINES = 3;
const NAMES_A_HOST = /\b(?:claude|codex|gemini|AGENTS\.md)\b/i;
const OPENER = /^(?:# |This file provides guidance to )/;

interface Copy {
  path: string;
  name: string;
  lines: string[];
  /** Its lines but for those that every copy may have in its own way: a title, and what names a host. */
  common: Set<string>;
}

const linesOf = (text: string): string[] => text.split("\n").map((line) => line.trim());
const onlyIn = (a: Set<string>, b: Set<string>): string[] => [...a].filter((line) => !b.has(line));

function commonLines(text: string): Set<string> {
  const isOwn = (line: string, at: number): boolean => NAMES_A_HOST.test(line) || (at === 0 && OPENER.test(line));
  return new Set(linesOf(text).filter((line, at) => line && !isOwn(line, at)));
}

/** The newest commit in which they said the same. */
async function lastAlike(repository: Repository, pair: Copy[]): Promise<string | undefined> {
  const paths = pair.flatMap(({ path }) => repository.pathOf(path) ?? []);
  if (!repository.inGit || paths.length < 2) return undefined;
  return (await versionsOf(repository.top, paths)).find(({ texts }) => {
    const [a, b] = texts.map(commonLines) as [Set<string>, Set<string>];
    return a.size >= LEAST_LINES && a.size === b.size && onlyIn(a, b).length === 0;
  })?.commit;
}

function findingOf(copy: Copy, other: Copy, commit: string, isOwn: boolean): Finding {
  const [own, lacking] = [onlyIn(copy.common, other.common), onlyIn(other.common, copy.common)];
  const [name, source] = [basename(copy.path), basename(other.path)];
  const kept = new Set(other.lines);
  const losesNothing = copy.lines.every((line, at) =>
    !line || kept.has(line) || (at < 3 && OPENER.test(line) && NAMES_A_HOST.test(line) && !/\. \S/.test(line))
  );
  const differences = [[own, copy], [lacking, other]] as const;
  const said = differences.filter(([lines]) => lines.length > 0)
    .map(([lines, { name }]) => `only ${name} has ${count(lines.length, "line")}`);
  const canImport = name !== NAMES[0];
  const end = copy.lines.findLastIndex(Boolean) + 1;
  return {
    file: copy.name,
    line: own.length > 0 ? copy.lines.indexOf(own[0]!) + 1 : 1,
    kind: "drifted-copy",
    message: `This was a copy of ${other.name} at ${shortCommit(commit)}. Now ${said.join(", and ")}.`,
    remedy: !canImport
      ? `Make it the source: add the lines that it lacks, and put @${name} in their place in ${source}.`
      : losesNothing
      ? `Make ${source} the source: it has all these words, so the one line @${source} can take their place.`
      : `Make ${source} the source: move there what holds for every agent, and keep here @${source} and the rest.`,
    ...canImport && losesNothing && isOwn && { fix: { action: "cut", line: 1, end, leave: `@${source}` } },
  };
}

async function driftIn(folder: string, views: readonly View[], repository: Repository): Promise<Finding[]> {
  const copies = NAMES.map((name) => join(folder, name))
    .filter((path) => realPath(path) === path && views.some((view) => loadedAs(view, path)))
    .map((path): Copy => {
      const text = textOrNote(path, []) ?? "";
      return { path, name: displayPath(views[0]!.harness.dir, path), lines: linesOf(text), common: commonLines(text) };
    });
  const findings = new Map<Copy, Finding>();
  for (const [a, b] of copies.flatMap((a, at) => copies.slice(at + 1).map((b) => [a, b] as const))) {
    const shared = a.common.size - onlyIn(a.common, b.common).length;
    const [least, most] = [Math.min(a.common.size, b.common.size), Math.max(a.common.size, b.common.size)];
    // With under half in common, one was written anew. Where one host loads both, they are no alternatives.
    if (shared === most || shared < LEAST_LINES || shared * 2 < least) continue;
    if (views.some((view) => loadedAs(view, a.path) && loadedAs(view, b.path))) continue;
    const [copy, source] = shared === a.common.size ? [a, b] : [b, a];
    const commit = findings.has(copy) ? undefined : await lastAlike(repository, [a, b]);
    if (commit) findings.set(copy, findingOf(copy, source, commit, !!loadedAs(views[0]!, copy.path)));
  }
  return [...findings.values()];
}

export const driftedCopies: Check = {
  kinds: { "drifted-copy": { summary: "One host's file that was a copy of another's, and now differs" } },
  async find({ views, documents, repository }): Promise<Finding[]> {
    if (views.length < 2 || !repository) return [];
    const own = documents.filter(({ piece }) => piece.kind === "instructions" && piece.scope === "project");
    const findings: Finding[] = [];
    for (const folder of new Set(own.map(({ path }) => dirname(path)))) {
      findings.push(...await driftIn(folder, views, repository));
    }
    return findings;
  },
};
