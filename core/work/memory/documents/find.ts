import { basename } from "@std/path";
import { unlessFixable } from "../../../base/errors.ts";
import type { Project } from "../../../base/git/project.ts";
import { memoized } from "../../../base/memo.ts";
import { search } from "../../../base/search/search.ts";
import { DamagedTable, unpack, withTable } from "../../../base/search/table.ts";
import { termsOf } from "../../../base/search/terms.ts";
import { fingerprint } from "../../../base/store/session.ts";
import { documentIndexPath } from "../../paths.ts";
import type { Recalled } from "../decisions/cache.ts";
import { type Passage, type Pointer, readPassages } from "./passages.ts";

const MOST_PASSAGES = 3;

/** More are ranked than are given, since some may have left their files. */
const CANDIDATES = 8;

/** Of the best score, below which a passage only rides on a better one. */
const LEAST_SHARE = 0.6;

/** The share of the query's terms that a passage needs. `PLENTY` of them are enough, however long the query. */
const LEAST_COVER = 0.6;
const PLENTY = 6;
const LONGEST_QUERY = 4000;

function candidates(project: Project, query: string): Pointer[] {
  return withTable(documentIndexPath(project), (table) => {
    const matches = search(table, query, { limit: CANDIDATES, abstain: false });
    return matches.filter(({ score }) => score >= LEAST_SHARE * matches[0]!.score)
      .map(({ position }) => unpack<Pointer>(table, `@${position}`)!);
  });
}

/** A few everyday words meet by chance in any long manual, so one of them must be the subject: in a heading or the name. */
function fits(file: string, { headings, text }: Passage, asked: ReadonlySet<string>): boolean {
  const sharedWith = (words: string): string[] => termsOf(words).filter((term) => asked.has(term));
  const subject = sharedWith([basename(file), ...headings].join("\n"));
  const shared = new Set([...subject, ...sharedWith(text)]).size;
  return shared >= PLENTY || (subject.length > 0 && shared >= Math.max(2, LEAST_COVER * asked.size));
}

function quoted(file: string, { line, headings, text }: Passage): string {
  return `${file}:${line}${headings.length > 0 ? ` (${headings.slice(-2).join(" > ")})` : ""}\n${text}`;
}

/** The best passages that their files in the checkout `top` still hold. The index must exist; a damaged one is rebuilt. */
export async function findPassages(project: Project, query: string, top: string): Promise<Recalled[]> {
  let pointers: Pointer[];
  try {
    pointers = candidates(project, query);
  } catch (error) {
    if (!(error instanceof DamagedTable)) throw error;
    await (await import("./ingest.ts")).ingestDocuments(project, top);
    pointers = candidates(project, query);
  }
  const asked = new Set(termsOf(query.slice(0, LONGEST_QUERY)));
  const passagesOf = memoized((file: string) => unlessFixable(() => readPassages(top, file), () => []));
  const found = new Map<string, Recalled>();
  for (const { file, print } of pointers) {
    if (found.size === MOST_PASSAGES) break;
    const passage = passagesOf(file).find(({ text }) => fingerprint(text) === print);
    if (!passage || found.has(print) || !fits(file, passage, asked)) continue;
    found.set(print, { id: `doc:${print}`, text: quoted(file, passage) });
  }
  return [...found.values()];
}
