// A cut only deletes lines, so it cannot add a separator. What alone keeps its neighbours from running together stays.
import { headingOf } from "../../base/markdown.ts";
import { isBlank, type Lead } from "../files/blocks.ts";
import type { Node } from "./nodes.ts";
import { headsList, isMember } from "./wording.ts";

/**
 * Nodes that stay or go together. A `list` is one that was kept whole, and an `item` is one of a list of rules. A
 * `caption` is the paragraph above a table that was split, and stays while any `row` does.
 */
export interface Group {
  role: "text" | "list" | "item" | "row" | "caption" | "marker" | "barrier";
  nodes: Node[];
  lead?: Lead & { node: Node };
  /** Of a row: its table, with the text that introduces it. */
  whole?: string;
}

/** Lines that begin a block of their own even right under a paragraph. */
const INTERRUPTS = /^ {0,3}(?:#{1,6}(?:\s|$)|<!--|<\/[\w:-]+>|[-*+][ \t]+[^\s-])/;

/** Whether the line under the group would go on with the paragraph above it, or make a heading or front matter. */
function separatesLines(lines: readonly string[], { nodes }: Group, previous: Group | undefined): boolean {
  const [first, last] = [nodes[0]!, nodes.at(-1)!];
  const [above, below] = [lines[first.line - 2], lines[last.end]];
  if (below === undefined || isBlank(below) || INTERRUPTS.test(below)) return false;
  if (above === undefined) return below.startsWith("---");
  const amongNumbers = previous?.role === "item" && first.numbered && /^ {0,3}\d+[.)] /.test(below);
  return !isBlank(above) && !headingOf(above) && !amongNumbers;
}

/** Lists of one sort can run together and still mean the same. One with a lead-in or a set, or kept whole, cannot. */
function sortOf({ role, lead, nodes }: Group): string {
  const holdsSet = nodes.some(({ words, headings }) => isMember(words, headings.at(-1)));
  return role === "item" && !lead && !holdsSet ? `${nodes[0]!.numbered} ${nodes[0]!.indent}` : "closed";
}

/** The groups that cannot be cut without joining what stands above them to what stands below. */
export function neededSeparators(lines: readonly string[], groups: readonly Group[]): Set<Group> {
  const needed = new Set<Group>();
  // The lists that cuts could bring right above this group.
  const sorts = new Set<string>();
  // Whether they could bring a label there, which a list below would then seem to belong to.
  let label = false;
  for (const [index, group] of groups.entries()) {
    const next = groups[index + 1];
    if (group.role === "row" && next?.lead === group.lead) continue;
    if (separatesLines(lines, group, groups[index - 1])) needed.add(group);
    if (label && !next?.lead && next?.nodes[0]?.kind === "item" && group.role !== "item") needed.add(group);
    const last = group.nodes.at(-1)!;
    label = group.role !== "barrier" && (label || (last.kind === "paragraph" && headsList(last.words)));
    const isList = group.role === "item" || group.role === "list";
    if (next && sorts.size > 0 && !(isList && next.role === "item" && next.lead === group.lead)) {
      const opener = next.lead?.node ?? next.nodes[0]!;
      const alike = sorts.size === 1 && sortOf(next) !== "closed" && sorts.has(sortOf(next));
      if (opener.kind === "item" ? !alike : opener.indent >= 2) needed.add(group);
    }
    if (group.role === "barrier") sorts.clear();
    if (isList) sorts.add(sortOf(group));
  }
  return needed;
}
