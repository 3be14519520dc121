import { join } from "@std/path";
import { unlessFixable } from "../../../base/errors.ts";
import { redact } from "../../../base/redact.ts";
import { filesUnder } from "../../../base/store/folders.ts";
import { compareText } from "../../../base/text.ts";
import type { Project } from "../../../base/git/project.ts";
import { readText } from "../../../base/store/files.ts";
import { displayPath, statOf } from "../../../base/store/paths.ts";
import { autoMemoryFolder } from "../../../host/claude/environment.ts";
import { type Copy, keepCopy, mirrorFolder, readCopy } from "./copy.ts";

export interface Page extends Copy {
  /** From the project's auto-memory folder. */
  name: string;
  /** The client's own file is gone, so this is the only copy. */
  deleted: boolean;
}

export interface PageFinding {
  name: string;
  problem: "unmirrored" | "outdated" | "secret" | "dead-link" | "unlisted" | "unreadable";
  detail: string;
}

export interface Backfilled {
  added: string[];
  changed: string[];
  unchanged: string[];
  skipped: { name: string; reason: string }[];
}

/** The one page that the client loads at the start. The model learns of the others from it. */
const INDEX = "MEMORY.md";

/** The mirrored pages, by name. A damaged copy counts as none. */
export function mirroredPages(project: Project): Page[] {
  const folder = mirrorFolder(project);
  if (statOf(folder) === null) return [];
  const source = autoMemoryFolder(project);
  return [...Deno.readDirSync(folder)].filter(({ name }) => name.endsWith(".json"))
    .flatMap(({ name }) => readCopy(join(folder, name)) ?? [])
    .map((copy) => ({ name: displayPath(source, copy.path), ...copy, deleted: statOf(copy.path) === null }))
    .sort((a, b) => compareText(a.name, b.name));
}

/** Visits each of the client's pages, and returns those that could not be read. */
function eachPage(project: Project, visit: (name: string, path: string) => void): Backfilled["skipped"] {
  const source = autoMemoryFolder(project);
  const skipped: Backfilled["skipped"] = [];
  for (const path of new Set([...pagesIn(source), ...mirroredPages(project).map(({ path }) => path)])) {
    const name = displayPath(source, path);
    unlessFixable(() => statOf(path) && visit(name, path), (reason) => skipped.push({ name, reason }));
  }
  return skipped;
}

/** Mirrors what was written while no hook was watching. */
export function backfill(project: Project): Backfilled {
  const done: Omit<Backfilled, "skipped"> = { added: [], changed: [], unchanged: [] };
  const skipped = eachPage(project, (name, path) => done[keepCopy(project, path)].push(name));
  return { ...done, skipped };
}

/** The relative Markdown files that a page links to. */
function linksIn(text: string): string[] {
  return [...text.matchAll(/\]\(<?([^()<>\n#]{1,300})/g)].map(([, target]) => target!.split(' "')[0]!.trim())
    .filter((target) => /\.md$/i.test(target) && !/^[~/]|:/.test(target))
    .map((target) => target.replaceAll("%20", " "));
}

/** Where the mirror is behind, and what is wrong with the auto-memory itself. It changes nothing. */
export function audit(project: Project): PageFinding[] {
  const source = autoMemoryFolder(project);
  const copies = new Map(mirroredPages(project).map(({ path, text }) => [path, text]));
  const findings: PageFinding[] = [];
  const texts = new Map<string, string>();
  const unreadable = eachPage(project, (name, path) => {
    const text = readText(path) ?? "";
    const safe = redact(text);
    texts.set(name, safe);
    if (safe !== copies.get(path)) {
      const problem = copies.has(path) ? "outdated" : "unmirrored";
      findings.push({ name, problem, detail: "run trimwrit memory mirror backfill" });
    }
    if (safe !== text) findings.push({ name, problem: "secret", detail: `remove it from ${path}` });
  });
  const index = texts.get(INDEX) ?? "";
  const links = new Set(linksIn(index).map((link) => join(source, link)));
  for (const path of links) {
    const detail = `${displayPath(source, path)} does not exist`;
    if (statOf(path) === null) findings.push({ name: INDEX, problem: "dead-link", detail });
  }
  const words = new Set(index.split(/[\s`'"()[\]<>,:;]+/));
  for (const path of unreadable.some(({ name }) => name === INDEX) ? [] : pagesIn(source)) {
    const name = displayPath(source, path);
    if (name === INDEX || links.has(path) || words.has(name)) continue;
    findings.push({ name, problem: "unlisted", detail: `${INDEX} does not name it, so the model may never read it` });
  }
  for (const { name, reason } of unreadable) findings.push({ name, problem: "unreadable", detail: reason });
  return findings.sort((a, b) => compareText(a.name, b.name));
}

/** The Markdown files under a folder, in order. */
function pagesIn(folder: string): string[] {
  return filesUnder(folder, /\.md$/i).sort(compareText);
}
