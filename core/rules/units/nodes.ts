// Reads a rule file into the flat row of Markdown blocks that units are made of.
import { lineKinds, splitFrontMatter } from "../../base/markdown.ts";
import { parseBlocks } from "../../base/markdown_parser.ts";
import { oneLine } from "../../base/text.ts";
import { type Block, isBlank } from "../files/blocks.ts";
import { conflicts, generatedBlocks } from "./foreign.ts";
import type { Lines } from "../lint/finding.ts";

/**
 * An `exhibit` (code or a table) shows what the text before it says. A `marker` is a line of one of trimwrit's own
 * blocks, and a `barrier` is anything else that is never cut: a heading, a comment, a tag, an import, front matter.
 */
type Kind = "paragraph" | "quote" | "item" | "exhibit" | "marker" | "barrier";

/** A top-level block, or an item of a top-level list, without the blank lines below. */
export interface Node extends Lines {
  kind: Kind;
  indent: number;
  /** Its first paragraph, on one line. */
  words: string;
  numbered: boolean;
  /** The headings that it stands under, outermost first. */
  headings: string[];
}

const KINDS: Record<string, Kind> = {
  paragraph_open: "paragraph",
  blockquote_open: "quote",
  list_item_open: "item",
  fence: "exhibit",
  code_block: "exhibit",
  table_open: "exhibit",
};

const TAG_LINE = /^<\/?[A-Za-z][\w:-]*(?:\s[^<>]*)?>$/;
const IMPORT_LINE = /^@(?:[^\s\\]|\\ )+$/;

/** An empty heading, which ends whatever stands before it and draws in nothing after it. */
const MASK = "#";

/** Hides what is not the author's prose. Left in, a tag such as `<rules>` would turn the list under it into HTML. */
function masked(lines: readonly string[], markers: readonly Block[]): string[] {
  const text = lines.join("\n");
  const { headLines } = splitFrontMatter(text);
  const kinds = lineKinds(lines.map((line, index) => index < headLines ? "" : line));
  const result = lines.map((line, index) => {
    const apart = kinds[index] === "prose" && [TAG_LINE, IMPORT_LINE].some((form) => form.test(line.trimEnd()));
    return index < headLines || apart ? MASK : line;
  });
  for (const { line, end } of [...generatedBlocks(text), ...conflicts(text)]) result.fill(MASK, line - 1, end);
  for (const { line, end } of markers) result.fill(/^[ \t]*/.exec(lines[line - 1]!)![0] + MASK, line - 1, end);
  return result;
}

function hasWordsAfterComment(html: string): boolean {
  return html.trimStart().startsWith("<!--") && html.includes("-->") && !html.trimEnd().endsWith("-->");
}

/** The nodes of a file, in order. `lines` have no line ends, and `markers` are its marker blocks. */
export function readNodes(lines: readonly string[], markers: readonly Block[]): Node[] {
  const source = masked(lines, markers);
  const marked = new Array<boolean>(lines.length);
  for (const { line, end } of markers) marked.fill(true, line - 1, end);
  const tokens = parseBlocks(source.join("\n"));
  const nodes: Node[] = [];
  let outline: { depth: string; title: string }[] = [];
  for (const [index, { type, tag, level, map, content, markup }] of tokens.entries()) {
    if (map === null || type.endsWith("_list_open") || level !== (type === "list_item_open" ? 1 : 0)) continue;
    let end = map[1];
    while (end > map[0] + 1 && isBlank(source[end - 1])) end--;
    const inline = tokens[index + (type === "list_item_open" ? 2 : 1)];
    const words = inline?.type === "inline" ? oneLine(inline.content) : "";
    if (type === "heading_open" && words !== "") {
      outline = [...outline.filter(({ depth }) => depth < tag), { depth: tag, title: words }];
    }
    const spoken = type === "html_block" && hasWordsAfterComment(content);
    nodes.push({
      kind: marked[map[0]] ? "marker" : spoken ? "paragraph" : KINDS[type] ?? "barrier",
      line: map[0] + 1,
      end,
      indent: source[map[0]]!.search(/\S/),
      words,
      numbered: type === "list_item_open" && ".)".includes(markup),
      headings: outline.map(({ title }) => title),
    });
  }
  return nodes;
}
