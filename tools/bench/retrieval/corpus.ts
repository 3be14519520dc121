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

export function corpusQueries(): Query[] {
  const text = Deno.readTextFileSync(join(SHARED, "corpus", "retrieval", "queries.jsonl"));
  return splitLines(text.trim()).map((line) => JSON.parse(line));
}
