import { headingOf, lineKinds } from "../../../base/markdown.ts";
import { oneLine } from "../../../base/text.ts";
import { findBlocks } from "../../files/blocks.ts";
import { conflicts, generatedBlocks } from "../../units/foreign.ts";
import { splitPieces } from "../../units/split.ts";
import type { Check, LintInput } from "../check.ts";
import { type Document, SHELL } from "../markdown/document.ts";
import type { Finding, Lines } from "../finding.ts";
import { alwaysLoadsWith, compareHeadings, isForAllAgents, isNarrow, isPersonal } from "./reach.ts";
import type { Repository } from "../project/repository.ts";
import { loadedAs } from "../../../host/harness/views.ts";

const LEAST_WORDS = 4;
/** A shorter line, or section, may come back under another heading by chance. */
const DISTINCT_WORDS = 6;
/** How many earlier copies a text is compared with, which keeps the time linear. */
const MOST_COPIES = 8;

const ABSOLUTE = /^(?:always|never) /;
const POINTS_AT_ITS_SECTION = /\b(?:it|its|they|them|this|these|here|above|below)\b/;
const LABEL = /^(?:\*\*|__)([^*_]{1,40}?)(?::(?:\*\*|__)|(?:\*\*|__)(?::| -)) (.+)$/;

/** A rule or a section. */
interface Copy extends Lines {
  document: Document;
  key: string;
  /** Those above it. */
  headings: readonly string[];
  label?: string;
}

/** What two wordings of one rule share. Code keeps its letter case, where `-d` is not `-D`. */
export function keyOf(text: string): string {
  const prose = (part: string): string =>
    part.toLowerCase().replaceAll("*", "").replace(/\bdo not\b|\bdon['\u2019]t\b/g, "never");
  return text.split("`").map((part, at) => at % 2 ? part : prose(part)).join("").replace(/[.!]$/, "");
}

/** Each heading with all that is under it, outermost first. */
function sectionsOf(document: Document): Copy[] {
  const lines = document.text.split("\n");
  const kinds = lineKinds(lines);
  const sections: Copy[] = [];
  const open: { depth: number; title: string; section: Copy }[] = [];
  for (const [index, text] of lines.entries()) {
    const heading = kinds[index] === "prose" ? headingOf(text) : null;
    if (heading?.text) {
      while (open.length > 0 && open.at(-1)!.depth >= heading.level) open.pop();
      const section = { document, line: index + 1, end: index + 1, key: "", headings: open.map(({ title }) => title) };
      sections.push(section);
      open.push({ depth: heading.level, title: oneLine(heading.text), section });
    }
    if (!/^\s*(?:-{3,}\s*)?$/.test(text)) { for (const { section } of open) section.end = index + 1; }
  }
  return sections.map((it) => ({ ...it, key: oneLine(lines.slice(it.line - 1, it.end).join(" ")) }))
    .filter(({ line, end, key }) => end > line && key.split(" ").length > DISTINCT_WORDS);
}

function rulesOf(document: Document): Copy[] {
  return document.rules.filter(({ text }) => !/^[|<~]|^```/.test(text)).map(({ line, end, text, headings }) => {
    const [, label, rest] = LABEL.exec(text) ?? [];
    const long = rest !== undefined && rest.split(" ").length >= LEAST_WORDS;
    return { document, line, end, headings, key: keyOf(long ? rest : text), label: long ? keyOf(label!) : undefined };
  }).filter(({ key }) => key.split(" ").length >= LEAST_WORDS);
}

/** `covers`: the first holds wherever the later does. `repeats`: the same is said twice. Null: they may differ. */
type Relation = "covers" | "repeats" | null;

function relateRules(first: Copy, later: Copy, repository: Repository | null): Relation {
  const labels = first.label === later.label ? [] : [first.label, later.label].filter((label) => label !== undefined);
  if (labels.length === 2 || labels.some((label) => isNarrow(label, repository))) return null;
  const { same, narrow, firstIsGeneral, laterIsGeneral } = compareHeadings(...headingsOf(first, later), repository);
  const whole = labels.length === 0 || later.label === undefined;
  if (same && first.document === later.document) return whole ? "covers" : "repeats";
  if (narrow || POINTS_AT_ITS_SECTION.test(later.key)) return null;
  const distinct = later.key.split(" ").length >= DISTINCT_WORDS;
  const portable = first.document !== later.document || ABSOLUTE.test(later.key) ||
    (distinct && (labels.length > 0 || firstIsGeneral || laterIsGeneral));
  if (!portable) return null;
  return whole && (firstIsGeneral || labels.length > 0) ? "covers" : "repeats";
}

function relateSections(first: Copy, later: Copy, repository: Repository | null): Relation {
  const { same, narrow } = compareHeadings(...headingsOf(first, later), repository);
  if (same && first.document === later.document) return "covers";
  return narrow || /\b(?:this|above)\b|(?:^| )1\. /i.test(later.key.slice(0, 200)) ? null : "covers";
}

/** A file's title says nothing of where its lines hold, and differs from another file's. */
function headingsOf(first: Copy, later: Copy): [readonly string[], readonly string[]] {
  const below = ({ headings, document }: Copy): readonly string[] =>
    first.document !== later.document && document.piece.kind === "instructions" && document.text.startsWith("# ")
      ? headings.slice(1)
      : headings;
  return [below(first), below(later)];
}

/** Tells whether lines can go with no other line changing its meaning. */
function cutTest({ piece, text }: Document): (lines: Lines, isSection: boolean) => boolean {
  const blocks = findBlocks(piece.path, text);
  const [covered, free] = [new Set<number>(), new Set<number>()];
  const hold = (line: number, end: number): void => {
    for (let at = line; at <= end; at++) covered.add(at);
  };
  for (const { line, endLine } of blocks) hold(line, endLine);
  for (const { line, end } of [...generatedBlocks(text), ...conflicts(text)]) hold(line, end);
  for (const unit of splitPieces(text, blocks)) {
    if (!unit.fixed && unit.start !== unit.lead?.first) free.add(unit.start);
  }
  return ({ line, end }, isSection) => {
    for (let at = line; at <= end; at++) if (covered.has(at)) return false;
    return isSection || free.has(line);
  };
}

/** Shell blocks that hold only commands from an earlier list of the project's commands. */
function repeatedCommands({ piece, fences, text }: Document, repository: Repository | null): Finding[] {
  const lines = text.split("\n");
  const listed = new Map<string, number>();
  return fences.filter(({ language }) => SHELL.test(language)).flatMap((fence): Finding[] => {
    const commands = fence.lines.map((line) => oneLine(line.replace(/(?:^|\s)#.*/, ""))).filter(Boolean);
    const heading = fence.context.split("\n", 1)[0]!;
    const [at, ...others] = new Set(commands.map((command) => listed.get(command)));
    const narrow = isNarrow(heading, repository) || commands.some((command) => command.startsWith("cd "));
    if (!narrow && /\bcommands\b/i.test(heading)) {
      for (const command of commands) if (!listed.has(command)) listed.set(command, fence.line);
    }
    // An indented block belongs to a step, and one or two commands are a pointer and no second list.
    if (at === undefined || others.length > 0 || narrow || commands.length < 3) return [];
    if (/^\s/.test(lines[fence.line - 1]!) || fence.lines.some((line) => /^# (?:step )?\d/i.test(line))) return [];
    return [{
      file: piece.name,
      line: fence.line,
      end: fence.end,
      kind: "duplicate",
      message: `All ${commands.length} commands are in the list at ${piece.name}:${at} already.`,
      remedy: "Keep one list of commands.",
    }];
  });
}

/** Sections, rules and commands that say, in the same words, what is loaded with them already. */
function find({ documents, repository, views }: LintInput): Finding[] {
  // The copy to keep comes first: the one that most sessions, people and agents load.
  const rank = (document: Document): number =>
    4 * Number(!document.piece.always) + 2 * Number(isPersonal(document, repository)) +
    Number(!isForAllAgents(document));
  const loaded = new Map<string, Copy[]>();
  return documents.map((document) => ({ document, rank: rank(document) })).sort((a, b) => a.rank - b.rank).flatMap(
    ({ document }) => {
      const { piece } = document;
      const own = piece.always ? loaded : new Map<string, Copy[]>();
      const findings = repeatedCommands(document, repository);
      const reported = new Set<number>();
      let mayCut: ReturnType<typeof cutTest> | undefined;
      for (const [copies, relate] of [[sectionsOf, relateSections], [rulesOf, relateRules]] as const) {
        for (const later of copies(document)) {
          const { line, end, key } = later;
          if (reported.has(line)) continue;
          const earlier = [...piece.always || piece.hidden ? [] : loaded.get(key) ?? [], ...own.get(key) ?? []];
          const first = earlier.find((copy) => relate(copy, later, repository));
          if (!first) {
            if (earlier.length < MOST_COPIES) own.set(key, [...own.get(key) ?? [], later]);
            continue;
          }
          for (let at = line; at <= end; at++) reported.add(at);
          const isSection = copies === sectionsOf;
          const cuts = relate(first, later, repository) === "covers" &&
            views.every((view) => !loadedAs(view, piece.path) || loadedAs(view, first.document.piece.path)) &&
            alwaysLoadsWith(first.document, document, repository) && (mayCut ??= cutTest(document))(later, isSection);
          findings.push({
            file: piece.name,
            line,
            ...end > line ? { end } : {},
            kind: "duplicate",
            message: `This ${
              isSection ? "section " : ""
            }repeats ${first.document.piece.name}:${first.line}, and both are loaded.`,
            remedy: "Keep one of the two.",
            ...cuts ? { fix: { action: "cut", line, end } } : {},
          });
        }
      }
      return findings;
    },
  );
}

export const duplicateRules: Check = {
  kinds: { "duplicate": { summary: "Words that are loaded with it already" } },
  find,
};
