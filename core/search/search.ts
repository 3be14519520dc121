// The half of BM25F that depends on the query, and the choice to give nothing.
import { COMMON_TERMS } from "./common.ts";
import { FULL_STRENGTH, SIZE_KEY, STRENGTH_BITS } from "./postings.ts";
import type { Table } from "./table.ts";
import { termsOf } from "./terms.ts";

export interface SearchOptions {
  /** The most results. 5 by default. */
  limit?: number;
  /** Whether to give nothing when no document fits well, and to leave out those far behind. True by default. */
  abstain?: boolean;
}

export interface Match {
  /** In the list that the index was built from. */
  position: number;
  score: number;
  /** Its overlap with the query, as a share of what chance does not explain. From 1 up, it fits well. */
  fit: number;
}

const COMMON_WEIGHT = 0.4;
/** Abstention looks at this many of the best, whatever the limit. */
const JUDGED = 5;
const LEAST_SHARE_OF_BEST = 0.35;
/** Of a long query, the characters read at each end. What lies between is usually pasted. */
const QUERY_END = 2000;

/**
 * The overlap that counts as a fit. Chance gives more to a longer query, and more again in a larger vocabulary. Rarity
 * plays no part: a word that a set of documents seldom uses is, if anything, a sign of another subject.
 */
function requiredOverlap(queryWeight: number, vocabulary: number): number {
  const forVocabulary = Math.min(1.25, Math.max(0.45, 0.5 * (vocabulary / 200) ** 0.25));
  return forVocabulary * Math.max(1, queryWeight ** 0.25, queryWeight ** 0.5 / 1.8);
}

/** The positions of the highest scores. A score that cannot enter costs one comparison. */
function highest(scores: Float64Array, most: number): number[] {
  const best: number[] = [];
  let least = 0;
  for (let position = 0; position < scores.length; position++) {
    const score = scores[position]!;
    if (score <= least) continue;
    best.splice(best.findLastIndex((other) => scores[other]! >= score) + 1, 0, position);
    if (best.length > most) best.pop();
    if (best.length === most) least = scores[best[most - 1]!]!;
  }
  return best;
}

/** The documents that fit the query, best first. Of two that tie, the earlier comes first. */
export function search(index: Table, query: string, { limit = 5, abstain = true }: SearchOptions = {}): Match[] {
  const [size = 0, vocabulary = 0] = index.get(SIZE_KEY)!;
  if (size === 0) return [];
  const read = query.length > 2 * QUERY_END ? `${query.slice(0, QUERY_END)} ${query.slice(-QUERY_END)}` : query;
  const scores = new Float64Array(size);
  const overlaps = new Float64Array(size);
  let queryWeight = 0;
  for (const term of new Set(termsOf(read))) {
    const weight = COMMON_TERMS.has(term) ? COMMON_WEIGHT : 1;
    const postings = index.get(term) ?? new Uint32Array();
    const rarity = Math.log(1 + (size - postings.length + 0.5) / (postings.length + 0.5));
    queryWeight += weight;
    for (let at = 0; at < postings.length; at++) {
      const position = postings[at]! >>> STRENGTH_BITS;
      const strength = weight * (postings[at]! & FULL_STRENGTH) / FULL_STRENGTH;
      scores[position]! += rarity * strength;
      overlaps[position]! += strength;
    }
  }
  const required = requiredOverlap(queryWeight, vocabulary);
  const best = highest(scores, Math.max(limit, JUDGED))
    .map((position) => ({ position, score: scores[position]!, fit: overlaps[position]! / required }));
  if (!abstain) return best.slice(0, limit);
  const close = best.filter(({ score }) => score >= LEAST_SHARE_OF_BEST * best[0]!.score);
  return close.slice(0, JUDGED).some(({ fit }) => fit >= 1) ? close.slice(0, limit) : [];
}
