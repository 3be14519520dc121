// Front matter, fences and headings, read line by line. Hooks use it, so the parser is apart, in markdown_parser.ts.

/** `code` lies in a fence, delimiters included. `unclosed` lies in one that runs to the end of the file. */
export type LineKind = "prose" | "code" | "unclosed";

/** The start of a line that opens a list item, up to its words. */
export const LIST_ITEM = /^\s*(?:[-*+]|\d{1,9}[.)])\s+/;
/** The start of a line that opens or closes a fence. */
export const FENCE_MARK = /^\s*(?:`{3,}|~{3,})/;

interface Fence {
  start: number;
  run: string;
  /** The indentation below which the list item that holds the fence has ended. */
  floor: number;
  indent: number;
}

function opening(line: string, start: number): Fence | null {
  const match = /^([ \t]*)((?:[-*+]|\d{1,9}[.)]) +)?(`{3,}|~{3,})/.exec(line);
  if (!match) return null;
  const [whole, space = "", bullet = "", run = ""] = match;
  if (run.startsWith("`") && line.includes("`", whole.length)) return null;
  const indent = space.length + bullet.length;
  return { start, run, indent, floor: bullet ? indent : indent >= 4 ? 1 : 0 };
}

function closes(line: string, indent: number, fence: Fence): boolean {
  const run = line.trim();
  return indent <= fence.indent + 3 && run.startsWith(fence.run) && /^(?:`+|~+)$/.test(run);
}

/** Says for each line whether it is in a Markdown code fence. */
export function lineKinds(lines: readonly string[]): LineKind[] {
  const kinds: LineKind[] = [];
  let fence: Fence | null = null;
  for (const [index, line] of lines.entries()) {
    const indent = line.search(/\S/);
    if (fence && indent !== -1 && indent < fence.floor) fence = null;
    if (fence) {
      kinds.push("code");
      if (closes(line, indent, fence)) fence = null;
    } else {
      fence = opening(line, index);
      kinds.push(fence ? "code" : "prose");
    }
  }
  return fence ? kinds.fill("unclosed", fence.start) : kinds;
}

/**
 * A host reads front matter only from line 1, between lines of nothing but hyphens. In a case, blank lines may lead, and
 * any line that starts with three hyphens is a fence.
 */
const FRONT_MATTER = {
  strict: /^---[ \t]*\n([^]*?)(?<=\n)-{3,}[ \t]*(?:\n|$)/,
  loose: /^\s*---[^\n]*\n([^]*?)(?<=\n)---[^\n]*(?:\n|$)/,
};

/** Splits LF text into its front matter, without the fences, and the rest. `headLines` counts the fences too. */
export function splitFrontMatter(
  text: string,
  fences: keyof typeof FRONT_MATTER = "strict",
): { head: string; body: string; headLines: number } {
  const [whole = "", head = ""] = FRONT_MATTER[fences].exec(text) ?? [];
  return { head, body: text.slice(whole.length), headLines: whole ? whole.trimEnd().split("\n").length : 0 };
}

/** The level and text of a line that starts with number signs. */
export function headingOf(line: string): { level: number; text: string } | null {
  const marks = /^ {0,3}(#{1,6})(?:\s|$)/.exec(line);
  return marks && { level: marks[1]!.length, text: line.slice(marks[0].length).trim() };
}
