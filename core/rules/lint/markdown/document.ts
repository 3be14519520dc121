import { LIST_ITEM, splitFrontMatter } from "../../../base/markdown.ts";
import { parseMarkdown } from "../../../base/markdown_parser.ts";
import type { LoadedPiece } from "../../../host/harness/piece.ts";
import { findBlocks } from "../../files/blocks.ts";
import type { RuleFile } from "../../files/rule_files.ts";
import { splitPieces } from "../../units/split.ts";

/** The languages of a block of commands. Most blocks with none are one. */
export const SHELL = /^(?:|sh|bash|zsh|fish|shell|shell-session|console|terminal|powershell|pwsh)$/;

/** A code span, the target of a link, or a line of a shell block. */
export interface Mention {
  form: "span" | "link" | "shell";
  text: string;
  line: number;
  /** The heading, the lead-in and the words around it, without code. Mentions of one block share the string. */
  context: string;
}

/** A block of code. `line` and `end` are its marks or, if it is indented, the blank line above it and its last. */
export interface Fence {
  /** In lower case, or empty. */
  language: string;
  line: number;
  end: number;
  /** What stands between the marks. The first is on `line + 1`. */
  lines: string[];
  /** The heading and the lead-in, without code. */
  context: string;
}

/** A loaded Markdown file, as the checks read it. */
export interface Document {
  piece: LoadedPiece;
  /** Where its paths and commands start: the folder of the session that loads it. Absolute. */
  folder: string;
  text: string;
  /** What a person would call one rule, with no bullet and on one line. */
  rules: { line: number; end: number; text: string; headings: string[] }[];
  mentions: Mention[];
  fences: Fence[];
  /** The runs of plain words between code, links and emphasis. */
  prose: Omit<Mention, "form">[];
}

function partsOf(text: string): Pick<Document, "mentions" | "fences" | "prose"> {
  const { body } = splitFrontMatter(text);
  const skipped = text.slice(0, text.length - body.length).split("\n").length;
  const mentions: Mention[] = [];
  const fences: Fence[] = [];
  const prose: Document["prose"] = [];
  const [tokens, rows] = [parseMarkdown(body), body.split("\n")];
  let [first, heading, leadIn] = [skipped, "", ""];
  for (const [at, { type, level, map, info, content, children }] of tokens.entries()) {
    if (map) first = skipped + map[0];
    const isIndented = type === "code_block" && rows[map![0] - 1]?.trim() === "";
    if (isIndented) first--;
    if (type === "fence" || isIndented) {
      const [language, context] = [info.trim().toLowerCase().split(/\s/)[0]!, `${heading}\n${leadIn}`];
      const lines = content.replace(/\n$/, "").split("\n");
      fences.push({ language, line: first, end: skipped + map![1] - 1, lines, context });
      if (SHELL.test(language)) {
        lines.forEach((text, n) => mentions.push({ form: "shell", text, line: first + 1 + n, context }));
      }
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

/** `text` has LF line ends. */
export function readDocument(piece: LoadedPiece, folder: string, text: string): Document {
  const blocks = findBlocks(piece.path, text);
  const rules = [
    ...blocks.map(({ line, endLine, text }) => ({ line: line + 1, end: endLine - 1, text, headings: [] })),
    ...splitPieces(text, blocks).map(({ start, end, text, headings }) => ({ line: start, end, text, headings })),
  ].map((rule) => ({ ...rule, text: rule.text.trim().replace(LIST_ITEM, "").replace(/\s+/g, " ") }));
  return { piece, folder, text, rules: rules.sort((a, b) => a.line - b.line), ...partsOf(text) };
}

export function ruleFileOf({ piece: { path, name }, text }: Document): RuleFile {
  return { path, name, text, blocks: findBlocks(path, text) };
}
