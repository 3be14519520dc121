/** `code` lies in a fence, delimiters included. `unclosed` lies in one that runs to the end of the file. */
export type LineKind = "prose" | "code" | "unclosed";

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

/** Says for each line whether it is in a Markdown code fence. A full parser is too slow to load in a hook. */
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
