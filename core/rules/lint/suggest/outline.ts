// A file as sections, which are what a suggestion takes whole.
import { headingOf } from "../../../base/markdown.ts";
import { type Node, readNodes } from "../../units/nodes.ts";
import { type Lines, overlap } from "../finding.ts";
import { type Document, foreignIn } from "../markdown/document.ts";

/** A heading and all under it, with the pair of tags that wraps just that. The file itself has depth 0 and no title. */
export interface Section extends Lines {
  title: string;
  depth: number;
  /** The line of the heading. */
  heading: number;
  /** What stands before the first subsection. */
  body: Node[];
  children: Section[];
  parent: Section | null;
}

const BREAK = /^ {0,3}(?:-{3,}|\*{3,}|_{3,})\s*$/;
const TAG = /^<(\/?)([A-Za-z][\w:-]*)(?:\s[^<>]*)?>\s*$/;

/** The section, and those that it stands under, from the inside out. */
export function ancestry(section: Section | null): Section[] {
  return section ? [section, ...ancestry(section.parent)] : [];
}

/** The section, and all under it, in order. */
export function within(section: Section): Section[] {
  return [section, ...section.children.flatMap(within)];
}

/** Whether it is the file, or the heading that names the file. */
export function isTop(section: Section): boolean {
  const { parent, depth } = section;
  if (!parent) return true;
  const isFirst = parent.depth === 0 && parent.children[0] === section;
  return isFirst && (depth === 1 || parent.children.length === 1);
}

function depthOf(lines: readonly string[], { kind, words, line, end }: Node): number {
  if (kind !== "barrier" || words === "") return 0;
  return headingOf(lines[line - 1]!)?.level ?? (lines[end - 1]!.includes("=") ? 1 : 2);
}

/** A title without emphasis, emoji or a leading number. */
function plainTitle(words: string): string {
  return words.replace(/\[([^\][]*)\]\([^()]*\)/g, "$1").replace(/[*`]|\p{Extended_Pictographic}|\uFE0F/gu, "")
    .replace(/^\s*\d+[.)]\s/, "").trim().replace(/:$/, "");
}

/**
 * In order, the file itself first. A horizontal rule, a tag that was opened above them and the start of another owner's
 * block each end the open sections.
 */
export function sectionsOf(document: Document): Section[] {
  const { lines, blocks } = document;
  const foreign = foreignIn(document);
  const file: Section = { title: "", depth: 0, heading: 0, line: 1, end: 0, body: [], children: [], parent: null };
  const sections = [file];
  const tags: { name: string; line: number; next?: number }[] = [];
  let open = file;
  const add = (node: Node): void => {
    open.body.push(node);
    extend(open, node.end);
  };
  const extend = (section: Section, end: number): void => ancestry(section).forEach((one) => one.end = end);
  const nodes = readNodes(lines, blocks);
  for (const [at, node] of nodes.entries()) {
    const first = lines[node.line - 1]!;
    const depth = depthOf(lines, node);
    const [, closes, name] = node.kind === "barrier" && TAG.exec(first) || [];
    const next = nodes[at + 1];
    const beforeHeading = !next || depthOf(lines, next) > 0;
    if (foreign.some((range) => overlap(range, node))) {
      open = file;
    } else if (depth > 0) {
      const parent = ancestry(open).find((one) => one.depth < depth)!;
      const title = plainTitle(node.words);
      open = { title, depth, heading: node.line, line: node.line, end: node.end, body: [], children: [], parent };
      parent.children.push(open);
      sections.push(open);
      extend(open, node.end);
    } else if (BREAK.test(first)) {
      if (!beforeHeading) open = ancestry(open).find(isTop)!;
    } else if (name && !closes) {
      tags.push({ name, line: node.line, next: next?.line });
      if (!beforeHeading) add(node);
    } else if (name && tags.at(-1)?.name === name) {
      const tag = tags.pop()!;
      const inside = ancestry(open).findLast(({ heading }) => heading > tag.line);
      if (inside) open = inside.parent!;
      else add(node);
      if (inside && inside.heading === tag.next) {
        inside.line = tag.line;
        extend(inside, node.end);
      }
    } else add(node);
  }
  return sections;
}
