// The third-party rules and labelled queries, which are kept beside the repository.
import { join } from "@std/path";
import { splitLines } from "../../../core/base/text.ts";
import { SHARED } from "../../testing/sandbox.ts";

export const CORPUS_RULES: string = join(SHARED, "corpus", "retrieval", "rules.jsonl");

export interface Query {
  id: string;
  query: string;
  /** Null when nothing should be returned. */
  expected: string | null;
  ambiguous: boolean;
  /** Whether the expected rule is one that is ranked. */
  eligible: boolean;
}

function rowsOf<Row>(name: string): Row[] {
  const text = Deno.readTextFileSync(join(SHARED, "corpus", "retrieval", name));
  return splitLines(text.trim()).map((line) => JSON.parse(line));
}

export function corpusQueries(): Query[] {
  return rowsOf("queries.jsonl");
}

/** The rules as JSON Lines, each with the cues that a model wrote for it before it had read any query. */
export function corpusWithCues(): string {
  const cues = new Map(rowsOf<{ id: string; cues: string[] }>("cues.jsonl").map(({ id, cues }) => [id, cues]));
  return rowsOf<{ id: string }>("rules.jsonl").map((rule) => JSON.stringify({ ...rule, cues: cues.get(rule.id) })).join(
    "\n",
  );
}
