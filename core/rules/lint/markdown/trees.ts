// Directory trees as people draw them: with box lines, with ASCII, by indentation alone, as nested bullets, or as a
// Mermaid flowchart with an arrow from each folder to what it holds.
import { lineKinds } from "../../../base/markdown.ts";
import { parentOf, pathFrom } from "../project/relative.ts";
import type { Repository } from "../project/repository.ts";
import type { Document, Fence } from "./document.ts";

const LANGUAGES = new Set(["", "text", "txt", "plain", "plaintext", "tree", "sh", "bash", "shell", "console", "ascii"]);
const BRANCH = /[├└┣┗╰]|[|`+\\]--/;
const LAST_BRANCH = /^([\s│┃|]*)([└┗╰`\\])[─━-]/;
/** Its lines and indentation, and the pictures that some put before a name. */
const MARGIN = /^(?:[\s│┃|├└┣┗╰─━]|[`+\\]-+|-+(?=\s))*/;
const PICTURE = /^(?:\p{Extended_Pictographic}\uFE0F?\s*)+/u;
const NOTE = /^(?:$|[#(←→<:\u2013\u2014-]|\/\/|\/\*)/;
const PLAIN = /^[\p{L}\p{N}_.@+/-]+$/u;
/** An item that starts with the name of a file or a folder: its indentation, the name, and the rest. */
const ITEM = /^( *)[-*+] +[*`]{0,3}([\w.@-][\w.@/-]{0,200})[*`]{0,3}(?=$|[\s:])(.*)/;
const BOX = /^(\w+)(?:[[({]+"?([^"\]]*))?/;
const ARROW = /\s*(?:-->|---|-\.->|==>)(?:\|[^|]*\|)?\s*/;
const LONGEST_ARROW_LINE = 500;
const MOST_PLACES = 50;

/** A file or folder in a drawing. */
export interface Entry {
  /** As written, with its closing slash. */
  name: string;
  /** The words after the name, with their mark. */
  note: string;
  line: number;
  parent: Entry | null;
  children: Entry[];
  /** From the top of the repository. Null for a pattern, an ellipsis, or a drawing of some other place. */
  path: string | null;
  exists: boolean;
}

export interface Tree {
  fence: Fence;
  /** In the order of their lines. */
  entries: Entry[];
}

function newEntry(name: string, note: string, line: number, parent: Entry | null): Entry {
  const entry = { name, note, line, parent, children: [], path: null, exists: false };
  parent?.children.push(entry);
  return entry;
}

function drawnEntries({ language, lines, line: first }: Fence): Entry[] {
  if (!LANGUAGES.has(language)) return [];
  const entries: Entry[] = [];
  const open: { column: number; entry: Entry }[] = [];
  let strays = 0;
  for (const [at, text] of lines.entries()) {
    const margin = MARGIN.exec(text)![0];
    const words = text.slice(margin.length).replace(PICTURE, "").trimEnd();
    if (/^(?:$|#|\/\/|\()/.test(words)) continue;
    const name = words.split(/\s/, 1)[0]!;
    const note = words.slice(name.length).trim();
    const isEntry = NOTE.test(note) || /\/$|\.\w+$/.test(name) || /^\s\s/.test(words.slice(name.length));
    if (!isEntry) strays++;
    // Beside a line that only passes by, words go on with the note above.
    if (!BRANCH.test(margin) && (/[│┃|]/.test(margin) ? !/\/$|\.\w+$/.test(name) : !isEntry)) continue;
    while (open.length > 0 && open.at(-1)!.column >= margin.length) open.pop();
    const entry = newEntry(isEntry ? name : words, isEntry ? note : "", first + 1 + at, open.at(-1)?.entry ?? null);
    entries.push(entry);
    open.push({ column: margin.length, entry });
  }
  const isDrawn = lines.some((text) => BRANCH.test(MARGIN.exec(text)![0]));
  const isNested = entries.some(({ name, children }) => name.endsWith("/") && children.length > 0);
  return (isDrawn || isNested) && strays * 2 < entries.length ? entries : [];
}

/** The lists whose nested items are files and folders, each as the block that would draw it. Its language is `list`. */
function listedTrees({ lines, kinds, prose, mentions }: Document): Tree[] {
  const contexts = new Map([...prose, ...mentions].map(({ line, context }) => [line, context]));
  const trees: Tree[] = [];
  for (let at = 0; at < lines.length; at++) {
    const first = at;
    const entries: Entry[] = [];
    const open: { column: number; entry: Entry | null }[] = [];
    for (; kinds[at] === "prose" && /^ *[-*+] /.test(lines[at]!); at++) {
      const column = lines[at]!.search(/\S/);
      const [, , name = "", note = ""] = ITEM.exec(lines[at]!) ?? [];
      while (open.length > 0 && open.at(-1)!.column >= column) open.pop();
      const parent = open.at(-1)?.entry ?? null;
      // An item that gives its whole path needs no tree to be understood.
      const fits = open.length === 0 || (!!parent?.name.endsWith("/") && !/\/./.test(name));
      const isEntry = fits && /\/$|\.[a-z]\w*$/.test(name) && NOTE.test(note.trim());
      const entry = isEntry ? newEntry(name, note.trim(), at + 1, parent) : null;
      open.push({ column, entry });
      if (entry) entries.push(entry);
    }
    if (!entries.some(({ parent }) => parent)) continue;
    const context = (contexts.get(first + 1) ?? "").split("\n", 2).join("\n");
    const fence = { language: "list", line: first, end: at + 1, lines: lines.slice(first, at), context };
    trees.push({ fence, entries });
  }
  return trees;
}

function flowchartEntries({ language, lines, line: first }: Fence, repository: Repository): Entry[] {
  if (language !== "mermaid" || !lines.some((line) => /^(?:graph|flowchart)\b/.test(line.trim()))) return [];
  const boxes = new Map<string, Entry>();
  const arrows: [string, string][] = [];
  for (const [at, text] of lines.entries()) {
    if (text.length > LONGEST_ARROW_LINE) continue;
    let from: string | undefined;
    for (const part of text.trim().split(ARROW)) {
      const [, id, label] = BOX.exec(part) ?? [];
      if (id && label && !boxes.has(id)) {
        const name = label.trim().split(/[\s<)}]|\\n/, 1)[0]!;
        boxes.set(id, newEntry(name, label.trim().slice(name.length).trim(), first + 1 + at, null));
      }
      if (from && id) arrows.push([from, id]);
      from = id;
    }
  }
  for (const [from, to] of arrows) {
    const [parent, child] = [boxes.get(from), boxes.get(to)];
    // An arrow from a file is a dependency, and one that points back up the page may close a circle.
    if (!parent || !child || child.parent || child.children.length > 0 || parent === child) continue;
    if (/\.\w+$/.test(parent.name)) continue;
    child.parent = parent;
    parent.children.push(child);
  }
  const entries = [...boxes.values()];
  // The first box is often a title, and what hangs from it starts at the top.
  const titles = entries.filter(({ parent, name }) => !parent && !name.includes("/") && !repository.named(name).length);
  for (const child of titles.flatMap(({ children }) => children.splice(0))) child.parent = null;
  return entries;
}

/** Gives entries their paths under `folder`, and counts those that exist. */
function setPaths(entries: readonly Entry[], folder: string | null, repository: Repository, depth = 0): number {
  let found = 0;
  for (const entry of entries) {
    const isPlain = PLAIN.test(entry.name) && !entry.name.includes("...") && depth < 40;
    entry.path = folder !== null && isPlain ? pathFrom(folder, entry.name) : null;
    entry.exists = entry.path !== null && repository.has(entry.path);
    found += Number(entry.exists) + (depth < 40 ? setPaths(entry.children, entry.path, repository, depth + 1) : 0);
  }
  return found;
}

/** Puts entries in the first of the folders where most of them exist. Null when none does anywhere. */
function setBestPaths(entries: readonly Entry[], folders: readonly string[], repository: Repository): string | null {
  let best: { folder: string | null; found: number } = { folder: null, found: 0 };
  for (const folder of new Set(folders)) {
    const found = setPaths(entries, folder, repository);
    if (found > best.found) best = { folder, found };
  }
  setPaths(entries, best.folder, repository);
  return best.folder;
}

/** Finds where a drawing stands. Its first line may be a path, the end of one, or just the project's name. */
function locate(entries: readonly Entry[], homes: readonly string[], repository: Repository): void {
  const placesOf = ({ name }: Entry): string[] => repository.named(pathFrom("", name) || "/").slice(0, MOST_PLACES);
  const roots = entries.filter(({ parent, name }) => parent === null && !/^(?:[~$%]|\/.+\/.)/.test(name));
  const holders = roots.length > 2 ? roots.slice(0, 3).flatMap(placesOf).map(parentOf) : [];
  setBestPaths(roots, [...homes, ...holders], repository);
  for (const root of roots.filter(({ children }) => children.length > 0)) {
    const own = root.path === null ? [] : [root.path];
    const isTitle = roots.length === 1 && !/^\.\w|\/./.test(root.name);
    const folder = setBestPaths(root.children, [...own, ...placesOf(root), ...isTitle ? homes : []], repository);
    if (folder === null) setPaths(root.children, root.path, repository);
    else [root.path, root.exists] = [folder, true];
  }
}

/** The folders that a document's paths may start from, nearest first. */
export function homesOf({ folder, path }: Document, repository: Repository): string[] {
  const file = repository.pathOf(path);
  const homes = [repository.pathOf(folder), file && parentOf(file), ""];
  return [...new Set(homes.filter((home) => home !== null))];
}

/** The directory trees that a document draws, each entry with its place in the repository. */
export function treesOf(document: Document, repository: Repository): Tree[] {
  const trees = document.fences.map((fence) => ({ fence, entries: drawnEntries(fence) })).concat(listedTrees(document))
    .filter(({ entries }) => entries.length > 1);
  for (const { entries } of trees) locate(entries, homesOf(document, repository), repository);
  return trees;
}

/** Its flowcharts, read as directory trees. Many are of something else, which shows in how few of their entries exist. */
export function diagramsOf(document: Document, repository: Repository): Tree[] {
  const trees = document.fences.map((fence) => ({ fence, entries: flowchartEntries(fence, repository) }));
  for (const { entries } of trees) if (entries.length > 0) locate(entries, homesOf(document, repository), repository);
  return trees;
}

/** Puts `to` in the place of the first `from` on the line `at`, because the line `cut` goes. Both are from 0. */
interface Redrawing {
  at: number;
  cut: number;
  from: string;
  to: string;
}

/**
 * Where the last entry of a folder is cut, the one above it takes its corner, and the line that led down to it goes.
 * Inner folders come first, so that each redrawing fits whether or not the others are made.
 */
export function redrawings(lines: readonly string[], isCut: (at: number) => boolean): Redrawing[] {
  const kinds = lineKinds(lines);
  return lines.flatMap((text, cut) => {
    const [, margin, corner = ""] = (kinds[cut] === "code" && isCut(cut) && LAST_BRANCH.exec(text)) || [];
    if (margin === undefined) return [];
    const found: Redrawing[] = [];
    for (let at = cut - 1; at >= 0 && /[│┃|├┣+]/.test(lines[at]![margin.length] ?? ""); at--) {
      if (isCut(at)) continue;
      const from = lines[at]!.slice(0, margin.length + 1);
      const isEntry = /[─━-]/.test(lines[at]![from.length] ?? "");
      found.push({ at, cut, from, to: from.slice(0, -1) + (isEntry ? corner : " ") });
      if (isEntry) return found;
    }
    return [];
  }).sort((a, b) => b.from.length - a.from.length);
}
