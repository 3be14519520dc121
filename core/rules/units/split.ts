// Groups a file's nodes into pieces. Each choice rests only on what a cut cannot change, or holds for every subset of
// a list, so that the pieces left after any cut split as they did before it. Only a table's size is no such thing.
import { oneLine, plainText } from "../../base/text.ts";
import type { Block, Lead } from "../files/blocks.ts";
import { type Node, readNodes } from "./nodes.ts";
import { type Group, neededSeparators } from "./separators.ts";
import {
  announcesContents,
  announcesRules,
  closesSet,
  headsList,
  isLeadIn,
  isMember,
  isUnfinished,
  onlyIntroduces,
  onlyNames,
  standsAlone,
} from "./wording.ts";
import { readInstructions } from "../../host/harness/harness.ts";
import type { Lines } from "../lint/finding.ts";

/** The lines that a person would call one rule. */
export interface Piece extends Lines {
  /** With LF, and none at the end. */
  text: string;
  /** The headings above it, outermost first, and then the lead-in of its list. */
  headings: string[];
  /** The lead-in that it shares with the other items of its list. */
  lead: Lead | null;
  /** Whether a cut would do more than take its words away, which makes it no unit. */
  fixed: boolean;
  /** Texts that overlap it and may once have been units: its own items and label, or the table of which it is a row. */
  overlaps: string[];
}

/** Whether a table with these rows, which would have these headings, has a piece for each. */
export type ByRow = (rows: readonly string[], headings: readonly string[]) => boolean;

/** More facts than one unit's cases can test. */
export function isBigTable(rows: readonly string[]): boolean {
  return rows.length > 6;
}

const FILE_NAME = /^[.~]{1,2}\/|\.(?:md|mdx|markdown|txt|rst|json|ya?ml|toml)\W{0,3}$|^README\W{0,3}$/i;

function introduces({ kind, words }: Node, below: Node | undefined): boolean {
  return kind === "paragraph" && (isLeadIn(words) || (below?.kind === "item" && headsList(words)));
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

/** The items, with those from the first member of a set to its last joined into one. */
function joinMembers(items: Node[][], title: string | undefined): Node[][] {
  const member = (item: Node[]): boolean => item.some(({ kind, words }) => kind === "item" && isMember(words, title));
  const [from, to] = [items.findIndex(member), items.findLastIndex(member) + 1];
  return from === -1 ? items : items.toSpliced(from, to - from, items.slice(from, to).flat());
}

/** Whether each item is a rule, as opposed to a step of a procedure or a fragment of the lead-in's sentence. */
function listsRules(leadIns: readonly Node[], list: readonly Node[]): boolean {
  const [lead, first] = [leadIns[0], list[0]!];
  const items = list.filter(({ kind }) => kind === "item");
  const title = lead?.words ?? first.headings.at(-1) ?? "";
  if (announcesContents(title)) return false;
  if (items.some(({ numbered }) => numbered)) {
    // Right under a paragraph, only the number 1 starts a list.
    if (!announcesRules(title) || !items.every(({ numbered }) => numbered) || lead?.end === first.line - 1) {
      return false;
    }
  }
  if (!lead) return true;
  return leadIns.length === 1 && (onlyIntroduces(title) || onlyNames(title)) && !isUnfinished(title) &&
    !closesSet(title) &&
    items.every(({ words }) => standsAlone(words));
}

/** A group for each row, when the nodes end in a table that splits. The header is their lead-in. */
function rowGroups(nodes: readonly Node[], lines: readonly string[], byRow: ByRow): Group[] | null {
  const [table, above] = [nodes.at(-1)!, nodes.at(-2)];
  const own = lines.slice(table.line - 1, table.end);
  if (table.kind !== "exhibit" || nodes.length > 2 || own.length < 3) return null;
  if (!own.every((line) => line.startsWith("|"))) return null;
  if (above && (above.kind !== "paragraph" || closesSet(above.words))) return null;
  const leads = above !== undefined && isLeadIn(above.words);
  if (leads && !onlyIntroduces(above.words)) return null;
  const [opener, first] = [leads ? above : table, table.line + 2];
  const node = { ...opener, words: oneLine(lines.slice(opener.line - 1, first - 1).join(" ")) };
  if (!byRow(own.slice(2), [...table.headings, node.words])) return null;
  const lead = { node, line: opener.line, first, items: own.length - 2 };
  const whole = lines.slice(nodes[0]!.line - 1, table.end).join("\n");
  const rows = own.slice(2).map((_, at): Group => (
    { role: "row", nodes: [{ ...table, line: first + at, end: first + at }], lead, whole }
  ));
  return above && !leads ? [{ role: "caption", nodes: [above] }, ...rows] : rows;
}

function groupNodes(nodes: readonly Node[], lines: readonly string[], byRow: ByRow): Group[] {
  const groups: Group[] = [];
  let next = 0;
  const takeWhile = (test: (node: Node) => boolean): Node[] => {
    const from = next;
    while (next < nodes.length && test(nodes[next]!)) next++;
    return nodes.slice(from, next);
  };
  while (next < nodes.length) {
    const leadIns = takeWhile((node) => introduces(node, nodes[next + 1]));
    const kind = nodes[next]?.kind;
    if (kind === "item") {
      const list = takeWhile(({ kind }) => kind === "item" || kind === "exhibit");
      if (!listsRules(leadIns, list)) groups.push({ role: "list", nodes: [...leadIns, ...list] });
      else {
        const items = joinMembers(itemsOf(list), leadIns[0]?.words ?? list[0]!.headings.at(-1));
        const lead = leadIns[0] &&
          { node: leadIns[0], line: leadIns[0].line, first: list[0]!.line, items: items.length };
        for (const item of items) groups.push({ role: "item", nodes: item, lead });
      }
    } else if (kind === undefined || kind === "barrier" || kind === "marker") {
      // A lead-in to a heading or an import has nothing of its own to say.
      const idle = leadIns.every(({ words }) => onlyIntroduces(words));
      if (leadIns.length > 0) groups.push({ role: idle ? "barrier" : "text", nodes: leadIns });
      if (kind) groups.push({ role: kind, nodes: [nodes[next++]!] });
    } else {
      const text = [...leadIns, nodes[next++]!, ...takeWhile(({ kind }) => kind === "exhibit")];
      for (const group of rowGroups(text, lines, byRow) ?? [{ role: "text", nodes: text }]) groups.push(group);
    }
  }
  return groups;
}

/** Cutting such a text would unload a whole file, whose own units are measured one by one. */
function importsFile(text: string): boolean {
  return text.includes("@") && readInstructions(text).imports.some((path) => FILE_NAME.test(path));
}

function overlapsOf({ nodes, whole }: Group, lines: readonly string[]): string[] {
  if (whole !== undefined) return [whole];
  const first = nodes.findIndex(({ kind }) => kind === "item");
  if (first === -1 || nodes.length === 1) return [];
  return [nodes.slice(0, first), ...itemsOf(nodes.slice(first))].filter((part) => part.length > 0)
    .map((part) => lines.slice(part[0]!.line - 1, part.at(-1)!.end).join("\n"));
}

/** The hand-written pieces of a Markdown file, in order. `markers` are its marker blocks. */
export function splitPieces(exactText: string, markers: readonly Block[], byRow: ByRow = isBigTable): Piece[] {
  const lines = plainText(exactText).split("\n");
  const groups = groupNodes(readNodes(lines, markers), lines, byRow);
  const needed = neededSeparators(lines, groups);
  const markerLines = new Set(markers.map(({ line }) => line));
  return groups.flatMap((group): Piece[] => {
    if (group.role === "barrier" || group.role === "marker") return [];
    const { line, headings } = group.nodes[0]!;
    const { end } = group.nodes.at(-1)!;
    const own = lines.slice(line - 1, end);
    const text = own.join("\n");
    const fixed = needed.has(group) || group.role === "caption" || !/[\p{L}\p{N}]/u.test(text) || importsFile(text) ||
      own.some((_, index) => markerLines.has(line + index));
    const piece = { line, end, text, headings, lead: null, overlaps: overlapsOf(group, lines), fixed };
    if (!group.lead) return [piece];
    const { node, ...lead } = group.lead;
    return [{ ...piece, headings: [...headings, node.words], lead }];
  });
}

/** A piece in the form that is cut and put back. */
export function pieceBlock(
  { line, end, text, lead, headings }: Omit<Piece, "fixed" | "overlaps">,
  rule: string,
  cases: string[],
): Block {
  return { rule, cases, date: null, incident: null, line, end, text, unit: { lead, headings } };
}
