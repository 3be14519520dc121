import { memoized } from "../../../base/memo.ts";
import { oneLine } from "../../../base/text.ts";
import { loadedAs } from "../../../host/harness/views.ts";
import { splitPieces } from "../../units/split.ts";
import type { Check, LintInput } from "../check.ts";
import { type Finding, type Lines, overlap } from "../finding.ts";
import { type Document, type Heading, lockedIn, SHELL, textOf } from "../markdown/document.ts";
import type { Repository } from "../project/repository.ts";
import { alwaysLoadsWith, compareHeadings, isForAllAgents, isNarrow, isPersonal } from "./scope.ts";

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
  const { lines } = document;
  const sections = new Map<Heading, Omit<Copy, "key">>();
  for (const [at, open] of document.headings.entries()) {
    if (/^\s*(?:-{3,}\s*)?$/.test(lines[at]!)) continue;
    for (const [depth, heading] of open.entries()) {
      const headings = open.slice(0, depth).map(({ text }) => text);
      sections.set(heading, { document, line: heading.line, end: at + 1, headings });
    }
  }
  return [...sections.values()].map((section) => ({ ...section, key: oneLine(textOf(lines, section)) }))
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
function cutTest(document: Document): (lines: Lines, isSection: boolean) => boolean {
  const locked = lockedIn(document);
  const units = splitPieces(document.text, document.blocks);
  const free = new Set(
    units.filter(({ fixed, line, lead }) => !fixed && line !== lead?.first).map(({ line }) => line),
  );
  return (lines, isSection) => (isSection || free.has(lines.line)) && !locked.some((one) => overlap(one, lines));
}

/** Shell blocks that hold only commands from an earlier list of the project's commands. */
function repeatedCommands({ name, fences, lines }: Document, repository: Repository | null): Finding[] {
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
      file: name,
      line: fence.line,
      end: fence.end,
      kind: "duplicate",
      message: `All ${commands.length} commands are in the list at ${name}:${at} already.`,
      remedy: "Keep one list of commands.",
    }];
  });
}

/** Sections, rules and commands that say, in the same words, what is loaded with them already. */
function find({ documents, repository, views }: LintInput): Finding[] {
  // The copy to keep comes first: the one that most sessions, people and agents load.
  const rank = memoized((document: Document) =>
    4 * Number(!document.piece.always) + 2 * Number(isPersonal(document, repository)) +
    Number(!isForAllAgents(document))
  );
  const loaded = new Map<string, Copy[]>();
  return documents.toSorted((a, b) => rank(a) - rank(b)).flatMap((document) => {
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
          views.every((view) => !loadedAs(view, piece.path) || loadedAs(view, first.document.path)) &&
          alwaysLoadsWith(first.document, document, repository) && (mayCut ??= cutTest(document))(later, isSection);
        const subject = isSection ? "This section" : "This";
        findings.push({
          file: piece.name,
          line,
          ...end > line && { end },
          kind: "duplicate",
          message: `${subject} repeats ${first.document.name}:${first.line}, and both are loaded.`,
          remedy: "Keep one of the two.",
          fix: cuts ? { action: "cut", line, end } : undefined,
        });
      }
    }
    return findings;
  });
}

export const duplicateRules: Check = {
  kinds: { "duplicate": { summary: "Words that are loaded with it already" } },
  find,
};
