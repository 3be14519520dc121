import { buildIndex, type Fields, type Weights } from "./build.ts";
import { search, type SearchOptions } from "./search.ts";

interface Document {
  id: string;
  fields: Fields;
}

/**
 * The documents that fit the query, best first. It reads every document, so for more than a few hundred keep what
 * `buildIndex` gives with `writeTable`, and `search` it inside `withTable`.
 */
export function rank(
  documents: readonly Document[],
  query: string,
  options: SearchOptions & { weights?: Weights } = {},
): { id: string; score: number }[] {
  const index = buildIndex(documents.map(({ fields }) => fields), options.weights);
  return search(index, query, options).map(({ position, score }) => ({ id: documents[position]!.id, score }));
}
