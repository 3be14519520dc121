import { headingOf, type LineKind, lineKinds, LIST_ITEM, splitFrontMatter } from "../../../base/markdown.ts";
import { parseMarkdown } from "../../../base/markdown_parser.ts";
import { oneLine } from "../../../base/text.ts";
import { type LoadedPiece, textOrNote } from "../../../host/harness/piece.ts";
import { findBlocks } from "../../files/blocks.ts";
import type { RuleFile } from "../../files/rule_files.ts";
import { conflicts, generatedBlocks } from "../../units/foreign.ts";
import { splitPieces } from "../../units/split.ts";
import type { Lines } from "../finding.ts";

/** The languages of a block of commands. Most blocks with none are one. */
export const SHELL = /^(?:|sh|bash|zsh|fish|shell|shell-session|console|terminal|powershell|pwsh)$/;

/** A code span, or the target of a link. */
interface Mention {
  form: "span" | "link";
  text: string;
  line: number;
  /** The heading, the lead-in and the words around it, without code. Mentions of one block share the string. */
  context: string;
}

/** A block of code. `line` and `end` are its marks or, if it is indented, the blank line above it and its last. */
export interface Fence extends Lines {
  /** In lower case, or empty. */
  language: string;
  /** What stands between the marks. The first is on `line + 1`. */
  lines: string[];
  /** The heading and the lead-in, without code. */
  context: string;
}

export interface Heading {
  level: number;
  text: string;
  line: number;
}

/** What a person would call one rule, with no bullet and on one line. */
export interface WrittenRule extends Lines {
  text: string;
  headings: string[];
}

/** A loaded Markdown file, as every check reads it. Its text has LF line ends. */
export interface Document extends RuleFile {
  piece: LoadedPiece;
  /** Where its paths and commands start: the folder of the session that loads it. Absolute. */
  folder: string;
  lines: string[];
  kinds: LineKind[];
  /** For each line, the headings that it stands under, outermost first. A heading stands under itself. */
  headings: Heading[][];
  rules: WrittenRule[];
  mentions: Mention[];
  fences: Fence[];
  /** The runs of plain words between code, links and emphasis. */
  prose: Omit<Mention, "form">[];
}

/** Front matter, code and comments hold no heading. */
function headingsByLine(lines: readonly string[], kinds: readonly LineKind[], headLines: number): Heading[][] {
  let open: Heading[] = [];
  let inComment = false;
  return lines.map((text, at) => {
    const isProse = at >= headLines && kinds[at] === "prose" && !inComment;
    inComment = (inComment || (isProse && text.trimStart().startsWith("<!--"))) && !text.includes("-->");
    const heading = isProse ? headingOf(text) : null;
    if (!heading?.text) return open;
    const own = { level: heading.level, text: oneLine(heading.text).slice(0, 200), line: at + 1 };
    return open = [...open.filter(({ level }) => level < own.level), own];
  });
}

/** `start` is the line on which the body starts. */
function partsOf(body: string, start: number): Pick<Document, "mentions" | "fences" | "prose"> {
  const mentions: Mention[] = [];
  const fences: Fence[] = [];
  const prose: Document["prose"] = [];
  const [tokens, rows] = [parseMarkdown(body), body.split("\n")];
  let [first, heading, leadIn] = [start, "", ""];
  for (const [at, { type, level, map, info, content, children }] of tokens.entries()) {
    if (map) first = start + map[0];
    const isIndented = type === "code_block" && rows[map![0] - 1]?.trim() === "";
    if (isIndented) first--;
    if (type === "fence" || isIndented) {
      const [language, context] = [info.trim().toLowerCase().split(/\s/)[0]!, `${heading}\n${leadIn}`];
      const lines = content.replace(/\n$/, "").split("\n");
      fences.push({ language, line: first, end: start + map![1] - 1, lines, context });
    }
    if (type !== "inline" || !children) continue;
    const words = children.map((child) => child.type === "text" ? child.content : " ").join("");
    if (tokens[at - 1]?.type === "heading_open") [heading, leadIn] = [words.slice(0, 200), ""];
    else if (level === 1) leadIn = words.trimEnd().endsWith(":") ? words.slice(-200) : "";
    const context = `${heading}\n${leadIn}\n${words}`;
    let line = first;
    for (const [n, child] of children.entries()) {
      if (child.type.endsWith("break")) line++;
      if (child.type === "text" && children[n - 1]?.type !== "link_open") {
        prose.push({ text: child.content, line, context });
      }
      if (child.type === "code_inline") mentions.push({ form: "span", text: child.content, line, context });
      if (child.type === "link_open") mentions.push({ form: "link", text: `${child.attrGet("href")}`, line, context });
    }
  }
  return { mentions, fences, prose };
}

/** A file that cannot be read is empty. */
export function readDocument(piece: LoadedPiece, folder: string): Document {
  const { path, name } = piece;
  const text = textOrNote(path, []) ?? "";
  const { body, headLines } = splitFrontMatter(text);
  const lines = text.split("\n");
  const kinds = lineKinds(lines);
  const blocks = findBlocks(path, text);
  const rules = [
    ...blocks.map(({ line, end, text }) => ({ line: line + 1, end: end - 1, text, headings: [] })),
    ...splitPieces(text, blocks),
  ].map(({ line, end, text, headings }) => ({
    line,
    end,
    text: oneLine(text.trim().replace(LIST_ITEM, "")),
    headings,
  }));
  rules.sort((a, b) => a.line - b.line);
  const headings = headingsByLine(lines, kinds, headLines);
  const parts = partsOf(body, headLines + 1);
  return { piece, path, name, folder, text, lines, kinds, blocks, headings, rules, ...parts };
}

/** What stands between backticks. */
export function spansIn(text: string): string[] {
  return text.split("`").filter((_, at) => at % 2 === 1);
}

/** What another program wrote: its blocks, and git's conflicts. */
export function foreignIn({ text }: Document): Lines[] {
  return [...generatedBlocks(text), ...conflicts(text)];
}

/** What no cut of lint's touches: another program's text, and the blocks of rules. */
export function lockedIn(document: Document): Lines[] {
  return [...foreignIn(document), ...document.blocks];
}

export function textOf(lines: readonly string[], { line, end }: Lines): string {
  return lines.slice(line - 1, end).join("\n");
}
