import { join } from "@std/path";
import * as v from "valibot";
import { unlessFixable } from "../../../base/errors.ts";
import type { Project } from "../../../base/git/project.ts";
import { buildIndex } from "../../../base/search/build.ts";
import { pack, writeTable } from "../../../base/search/table.ts";
import { writeAtomic } from "../../../base/store/files.ts";
import { withLock } from "../../../base/store/lock.ts";
import { ensureStateDir, statOf } from "../../../base/store/paths.ts";
import { fingerprint } from "../../../base/store/session.ts";
import { readCache } from "../../../base/store/cache.ts";
import { documentIndexPath, memoryFolder } from "../../paths.ts";
import { listDocuments } from "./discover.ts";
import { type Pointer, readPassages } from "./passages.ts";

const Document = v.object({
  file: v.string(),
  /** Size and times, by which an untouched file is known without reading it. */
  stamp: v.string(),
  passages: v.array(v.object({ headings: v.array(v.string()), text: v.string() })),
});
type Document = v.InferOutput<typeof Document>;

export interface DocumentChanges {
  added: string[];
  changed: string[];
  removed: string[];
  unchanged: number;
  passages: number;
  skipped: { file: string; reason: string }[];
}

function readDocuments(path: string): Document[] {
  return v.parse(v.array(Document), JSON.parse(Deno.readTextFileSync(path)));
}

function readDocument(top: string, file: string, before: Document | undefined): Document | null {
  const info = statOf(join(top, file));
  if (!info?.isFile) return null;
  const stamp = [info.size, info.mtime?.getTime(), info.ino].join(":");
  if (before?.stamp === stamp) return before;
  return { file, stamp, passages: readPassages(top, file).map(({ headings, text }) => ({ headings, text })) };
}

/** Returns the number of passages. */
function writeIndex(project: Project, documents: readonly Document[]): number {
  const all = documents.flatMap(({ file, passages }) => passages.map((passage) => ({ file, ...passage })));
  const fields = all.map(({ file, headings, text }) => ({ file, headings: headings.join("\n"), text }));
  const index = buildIndex(fields, { headings: 2 });
  for (const [position, { file, text }] of all.entries()) {
    index.set(`@${position}`, pack({ file, print: fingerprint(text) } satisfies Pointer));
  }
  writeTable(documentIndexPath(project), index);
  return all.length;
}

/** Brings the project's documents up to date with the checkout `top`, reading only the files that were touched. */
export async function ingestDocuments(project: Project, top: string): Promise<DocumentChanges> {
  const files = await listDocuments(top);
  // The passages of every document as last ingested, from which the index is built.
  const stored = join(memoryFolder(project), "documents.json");
  ensureStateDir();
  return withLock(stored, () => {
    const old = new Map(readCache(stored, readDocuments)?.map((document) => [document.file, document]));
    const report: DocumentChanges = { added: [], changed: [], removed: [], unchanged: 0, passages: 0, skipped: [] };
    const documents: Document[] = [];
    for (const file of files) {
      const before = old.get(file);
      const skip = (reason: string): void => void report.skipped.push({ file, reason });
      const now = unlessFixable(() => readDocument(top, file, before), skip);
      if (!now) continue;
      documents.push(now);
      old.delete(file);
      if (before === undefined) report.added.push(file);
      else if (JSON.stringify(now.passages) === JSON.stringify(before.passages)) report.unchanged++;
      else report.changed.push(file);
    }
    writeAtomic(stored, JSON.stringify(documents), { durable: false });
    return { ...report, removed: [...old.keys()], passages: writeIndex(project, documents) };
  });
}
