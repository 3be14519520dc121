// `<!-- trimwrit-ignore KIND: why -->`, with which a file's owner keeps a line as it is.
import { didYouMean } from "../../base/nearest.ts";
import type { LintInput } from "./check.ts";
import { FINDING_KINDS } from "./checks.ts";
import { type Finding, type Lines, overlap } from "./finding.ts";
import type { Document } from "./markdown/document.ts";

const OPENER = /<!--\s*trimwrit-ignore(?![\w-]):?/gi;
/** What may stand before a comment that has its line to itself. */
const MARGIN = /^[\s>]*$/;

interface Comment extends Lines {
  /** Where it stands. `line` and `end` are what it covers. */
  at: number;
  kinds: string[];
}

/** After words it covers their line. Alone it covers the next line with words, or the code block that starts there. */
function commentsIn({ text, lines, fences }: Document): Comment[] {
  if (text.search(OPENER) === -1) return [];
  const fenceEnds = new Map(fences.map(({ line, end }) => [line, end]));
  const comments: Comment[] = [];
  let waiting: Omit<Comment, keyof Lines>[] = [];
  for (let line = 1; line <= lines.length; line++) {
    const end = fenceEnds.get(line) ?? line;
    const [before = "", ...openers] = lines[line - 1]!.replace(/`[^`]*`/g, "code").split(OPENER);
    const here = end > line ? [] : openers.map((rest) => ({
      at: line,
      kinds: rest.split(/:|-->/, 1)[0]!.toLowerCase().match(/[^\s,]+/g) ?? [],
    }));
    waiting.push(...here);
    if (end === line && MARGIN.test(before) && (openers.at(-1) ?? "-->").trimEnd().endsWith("-->")) continue;
    for (const one of waiting) comments.push({ ...one, line, end });
    waiting = [];
    line = end;
  }
  return comments;
}

/** Parts the findings by the documents' comments. One that stays loses a fix that would cut a silenced line. */
export function silence(
  all: readonly Finding[],
  documents: readonly Document[],
  skip: LintInput["skip"],
): { findings: Finding[]; silenced: Finding[] } {
  const comments = new Map(documents.map((one) => [one.name, commentsIn(one)]));
  for (const [file, own] of comments) {
    for (const { at, kinds } of own) {
      const unknown = kinds.length === 0 ? "" : kinds.find((kind) => !Object.hasOwn(FINDING_KINDS, kind));
      if (unknown === undefined) continue;
      const advice = didYouMean(unknown, Object.keys(FINDING_KINDS)) || " Write <!-- trimwrit-ignore KIND: why -->.";
      skip("trimwrit-ignore", `${file}:${at} needs a kind of finding, and nothing else, before its colon.${advice}`);
    }
  }
  // A finding about a whole rule may start at the comment above it.
  const commentOn = ({ file, kind, line, end = line }: Finding): Comment | undefined =>
    comments.get(file)?.find((one) => one.kinds.includes(kind) && overlap({ ...one, line: one.at }, { line, end }));
  const used = new Set(all.map(commentOn));
  const cutsSilenced = ({ file, fix }: Finding): boolean | undefined =>
    fix?.action === "cut" && comments.get(file)?.some((one) => used.has(one) && overlap(one, fix));
  const findings = all.filter((one) => !commentOn(one))
    .map((one) => cutsSilenced(one) ? { ...one, fix: undefined } : one);
  return { findings, silenced: all.filter(commentOn) };
}
