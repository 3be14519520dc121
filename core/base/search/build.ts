// The half of BM25F that does not depend on the query.
import { CUED_KEY, FULL_STRENGTH, MOST_POSTINGS, restKey, SIZE_KEY, STRENGTH_BITS } from "./table.ts";
import { termsOf } from "./terms.ts";

/** The field `cues` holds words that a searcher might use for the document, which then has to fit better. */
export type Fields = Readonly<Record<string, string>>;

/** How much a word counts in each field. One that is not named has 1, which suits a title or a main text. */
export type Weights = Readonly<Record<string, number>>;

/** BM25's k1 and b. A field of weight 1 is a main one, so k1 is half the usual. */
const SATURATION = 0.6;
const LENGTH_PENALTY = 0.75;

function layOut(postings: ReadonlyMap<string, number[]>, size: number, vocabulary: number): Map<string, Uint32Array> {
  const index = new Map([[SIZE_KEY, Uint32Array.of(size, vocabulary)]]);
  const rests = Array.from({ length: size }, (): number[] => []);
  [...postings].forEach(([term, list], number) => {
    list.sort((a, b) => (b & FULL_STRENGTH) - (a & FULL_STRENGTH));
    index.set(term, new Uint32Array([number, list.length, ...list.slice(0, MOST_POSTINGS)]));
    for (const posting of list.slice(MOST_POSTINGS)) {
      rests[posting >>> STRENGTH_BITS]!.push(number << STRENGTH_BITS | posting & FULL_STRENGTH);
    }
  });
  rests.forEach((rest, position) => {
    if (rest.length > 0) index.set(restKey(position), new Uint32Array(rest));
  });
  return index;
}

/** The entries of a table that `search` can read. Add your own under keys that start with `@`. */
export function buildIndex(documents: readonly Fields[], weights: Weights = {}): Map<string, Uint32Array> {
  const known = new Map<string, string[]>();
  const analysed = documents.map((fields) =>
    Object.entries(fields).map(([name, text]) => ({ name, terms: termsOf(text, known) }))
      .filter(({ terms }) => terms.length > 0)
  );
  const averages = new Map<string, number>();
  for (const [name, fields] of Map.groupBy(analysed.flat(), ({ name }) => name)) {
    averages.set(name, fields.reduce((sum, { terms }) => sum + terms.length, 0) / fields.length);
  }
  const postings = new Map<string, number[]>();
  // Without the words of cues, which would raise the bar for the documents that have none.
  const vocabulary = new Set<string>();
  const cued = new Uint32Array(Math.ceil(documents.length / 32));
  analysed.forEach((fields, position) => {
    const frequencies = new Map<string, number>();
    for (const { name, terms } of fields) {
      const weight = Object.hasOwn(weights, name) ? weights[name]! : 1;
      const each = weight / (1 - LENGTH_PENALTY + LENGTH_PENALTY * terms.length / averages.get(name)!);
      for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + each);
      if (name === "cues") cued[position >>> 5]! |= 1 << position % 32;
      else for (const term of terms) vocabulary.add(term);
    }
    for (const [term, frequency] of frequencies) {
      const list = postings.get(term) ?? postings.set(term, []).get(term)!;
      list.push(position << STRENGTH_BITS | Math.ceil(FULL_STRENGTH * frequency / (SATURATION + frequency)));
    }
  });
  const index = layOut(postings, documents.length, vocabulary.size);
  return cued.some(Boolean) ? index.set(CUED_KEY, cued) : index;
}
