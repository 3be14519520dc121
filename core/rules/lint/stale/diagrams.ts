// Mermaid flowcharts that draw a project's layout: an arrow from a folder to what it holds.
import type { Document, Fence } from "../markdown/document.ts";
import type { Repository } from "../project/repository.ts";
import { type Entry, homesOf, place, type Tree } from "../markdown/trees.ts";

const NODE = /^(\w+)(?:[[({]+"?([^"\]]*))?/;
const ARROW = /\s*(?:-->|---|-\.->|==>)(?:\|[^|]*\|)?\s*/;
const LONGEST_LINE = 500;

function entriesIn({ lines, line: first }: Fence): Entry[] {
  const nodes = new Map<string, Entry>();
  const arrows: [string, string][] = [];
  for (const [at, text] of lines.entries()) {
    if (text.length > LONGEST_LINE) continue;
    let from: string | undefined;
    for (const part of text.trim().split(ARROW)) {
      const [, id, label] = NODE.exec(part) ?? [];
      if (id && label && !nodes.has(id)) {
        const name = label.trim().split(/[\s<)}]|\\n/, 1)[0]!;
        const note = label.trim().slice(name.length).trim();
        nodes.set(id, { name, note, line: first + 1 + at, parent: null, children: [], path: null, exists: false });
      }
      if (from && id) arrows.push([from, id]);
      from = id;
    }
  }
  for (const [from, to] of arrows) {
    const [parent, child] = [nodes.get(from), nodes.get(to)];
    // An arrow from a file is a dependency, and one that points back up the page may close a circle.
    if (!parent || !child || child.parent || child.children.length > 0 || parent === child) continue;
    if (/\.\w+$/.test(parent.name)) continue;
    child.parent = parent;
    parent.children.push(child);
  }
  return [...nodes.values()];
}

/** A document's flowcharts, read as directory trees. */
export function diagramsOf(document: Document, repository: Repository): Tree[] {
  const diagrams = document.fences
    .filter(({ language, lines }) =>
      language === "mermaid" && lines.some((line) => /^(?:graph|flowchart)\b/.test(line.trim()))
    )
    .map((fence) => ({ fence, entries: entriesIn(fence) }));
  for (const { entries } of diagrams) {
    // The first box is often a title, and what hangs from it starts at the top.
    for (
      const title of entries.filter(({ parent, name }) =>
        !parent && !name.includes("/") && !repository.named(name).length
      )
    ) {
      for (const child of title.children.splice(0)) child.parent = null;
    }
    place(entries, homesOf(document, repository), repository);
  }
  return diagrams;
}
