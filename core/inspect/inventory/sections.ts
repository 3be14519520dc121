import { basename } from "@std/path";
import { sha256 } from "../../base/hash.ts";
import { lineKinds, splitFrontMatter } from "../../base/markdown.ts";
import { plainText, splitLines } from "../../base/text.ts";
import { chomp, findBlocks } from "../../rules/files/blocks.ts";

/** A `##` section of a harness file, or the whole of a file that has none. */
export interface Section {
  heading: string;
  /** From 1, inclusive. */
  start: number;
  end: number;
  /** Of its lines joined by LF. */
  sha256: string;
  /** The ids in its markers. */
  rules: string[];
}

/** The sections of a file, in order. A heading in a code fence, in front matter or in a rule's block is text. */
export function findSections(path: string, exactText: string): Section[] {
  const text = plainText(exactText);
  if (text.trim() === "") return [];
  const lines = splitLines(text).map(chomp);
  const blocks = findBlocks(path, text);
  const kinds = lineKinds(lines);
  kinds.fill("code", 0, splitFrontMatter(text).headLines);
  for (const { line, end } of blocks) kinds.fill("code", line, end);
  const headings = lines.flatMap((line, index) => {
    const marks = kinds[index] === "prose" && /^##? /.exec(line)?.[0];
    return marks ? { index, isSection: marks === "## ", title: line.slice(marks.length).trim() } : [];
  });
  const ruleAt = new Map(blocks.map(({ line, rule }) => [line - 1, rule]));
  const section = (heading: string, from: number, to: number): Section => {
    const own = lines.slice(from, to);
    const rules = [...new Set(own.flatMap((_, index) => ruleAt.get(from + index) ?? []))];
    return { heading, start: from + 1, end: to, sha256: sha256(own.join("\n")), rules };
  };
  const sections = headings.flatMap(({ index, isSection, title }, position) =>
    isSection ? section(title, index, headings[position + 1]?.index ?? lines.length) : []
  );
  return sections.length > 0 ? sections : [section(headings[0]?.title ?? basename(path), 0, lines.length)];
}
