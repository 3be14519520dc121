// Groups a file's nodes into pieces. Each choice rests only on what a cut cannot change, or holds for every subset of
// a list, so that the pieces left after any cut split as they did before it.
import { plainText } from "../base/text.ts";
import { readInstructions } from "../host/stage/markdown.ts";
import type { Block, Lead } from "../rules/blocks.ts";
import { type Node, readNodes } from "./nodes.ts";
import { type Group, holdsApart } from "./seams.ts";
import { announcesContents, announcesRules, isLeadIn, isUnfinished, onlyIntroduces, standsAlone } from "./wording.ts";

/** The lines that a person would call one rule. */
export interface Piece {
  /** From 1, inclusive. */
  start: number;
  end: number;
  /** With LF, and none at the end. */
  text: string;
  /** The headings above it, outermost first, and then the lead-in of its list. */
  headings: string[];
  /** The lead-in that it shares with the other items of its list. */
  lead: Lead | null;
  /** Whether a cut would do more than take its words away, which makes it no unit. */
  fixed: boolean;
}

const FILE_NAME = /^[.~]{1,2}\/|\.(?:md|mdx|markdown|txt|rst|json|ya?ml|toml)\W{0,3}$|^README\W{0,3}$/i;

function introduces(node: Node | undefined): boolean {
  return node?.kind === "paragraph" && isLeadIn(node.words);
}

/** Each item with its exhibits, and with any item that is indented enough to nest once a neighbour has gone. */
function itemsOf(list: readonly Node[]): Node[][] {
  const items: Node[][] = [];
  let margin = Infinity;
  for (const node of list) {
    if (node.kind === "item" && node.indent < margin + 2) items.push([node]);
    else items.at(-1)!.push(node);
    if (node.kind === "item") margin = Math.min(margin, node.indent);
  }
  return items;
}

/** Whether each item is a rule, as opposed to a step of a procedure or a fragment of the lead-in's sentence. */
function listsRules(leadIns: readonly Node[], list: readonly Node[]): boolean {
  const [lead, first] = [leadIns[0], list[0]!];
  const items = list.filter(({ kind }) => kind === "item");
  const title = lead?.words ?? first.headings.at(-1) ?? "";
  if (announcesContents(title)) return false;
  if (items.some(({ numbered }) => numbered)) {
    // Right under a paragraph, only the number 1 starts a list.
    if (!announcesRules(title) || !items.every(({ numbered }) => numbered) || lead?.end === first.start - 1) {
      return false;
    }
  }
  if (!lead) return true;
  return leadIns.length === 1 && onlyIntroduces(title) && !isUnfinished(title) &&
    items.every(({ words }) => standsAlone(words));
}

function groupNodes(nodes: readonly Node[]): Group[] {
  const groups: Group[] = [];
  let next = 0;
  const takeWhile = (test: (node: Node) => boolean): Node[] => {
    const from = next;
    while (next < nodes.length && test(nodes[next]!)) next++;
    return nodes.slice(from, next);
  };
  while (next < nodes.length) {
    const leadIns = takeWhile(introduces);
    const kind = nodes[next]?.kind;
    if (kind === "item") {
      const list = takeWhile(({ kind }) => kind === "item" || kind === "exhibit");
      if (!listsRules(leadIns, list)) groups.push({ role: "list", nodes: [...leadIns, ...list] });
      else {
        const items = itemsOf(list);
        const lead = leadIns[0] &&
          { node: leadIns[0], line: leadIns[0].start, first: list[0]!.start, items: items.length };
        for (const item of items) groups.push({ role: "item", nodes: item, lead });
      }
    } else if (kind === undefined || kind === "barrier" || kind === "marker") {
      // A lead-in to a heading or an import has nothing of its own to say.
      const idle = leadIns.every(({ words }) => onlyIntroduces(words));
      if (leadIns.length > 0) groups.push({ role: idle ? "barrier" : "text", nodes: leadIns });
      if (kind) groups.push({ role: kind, nodes: [nodes[next++]!] });
    } else {
      groups.push({
        role: "text",
        nodes: [...leadIns, nodes[next++]!, ...takeWhile(({ kind }) => kind === "exhibit")],
      });
    }
  }
  return groups;
}

/** Cutting such a text would unload a whole file, whose own units are measured one by one. */
function importsFile(text: string): boolean {
  return text.includes("@") && readInstructions(text).imports.some((path) => FILE_NAME.test(path));
}

/** The hand-written pieces of a Markdown file, in order. `markers` are its marker blocks. */
export function splitPieces(exactText: string, markers: readonly Block[]): Piece[] {
  const lines = plainText(exactText).split("\n");
  const groups = groupNodes(readNodes(lines, markers));
  const needed = holdsApart(lines, groups);
  const markerLines = new Set(markers.map(({ line }) => line));
  return groups.flatMap((group): Piece[] => {
    if (group.role === "barrier" || group.role === "marker") return [];
    const { start, headings } = group.nodes[0]!;
    const { end } = group.nodes.at(-1)!;
    const own = lines.slice(start - 1, end);
    const text = own.join("\n");
    const { lead } = group;
    return [{
      start,
      end,
      text,
      headings: lead ? [...headings, lead.node.words] : headings,
      lead: lead ? { line: lead.line, first: lead.first, items: lead.items } : null,
      fixed: needed.has(group) || !/[\p{L}\p{N}]/u.test(text) || importsFile(text) ||
        own.some((_, index) => markerLines.has(start + index)),
    }];
  });
}

/** A piece in the form that is cut and put back. */
export function pieceBlock(
  { start, end, text, lead, headings }: Omit<Piece, "fixed">,
  rule: string,
  cases: string[],
): Block {
  return { rule, cases, date: null, incident: null, line: start, endLine: end, text, unit: { lead, headings } };
}
