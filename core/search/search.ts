// The half of BM25F that depends on the query.
import { FULL_STRENGTH, SIZE_KEY, STRENGTH_BITS } from "./postings.ts";
import type { Table } from "./table.ts";
import { termsOf } from "./terms.ts";

export interface SearchOptions {
  /** The most results. 5 by default. */
  limit?: number;
  /** Whether to give nothing when no document fits well. True by default. */
  abstain?: boolean;
}

export interface Match {
  /** In the list that the index was built from. */
  position: number;
  score: number;
}

/** The documents that fit the query, best first. Of two that tie, the earlier comes first. */
export function search(index: Table, query: string, { limit = 5, abstain = true }: SearchOptions = {}): Match[] {
  const size = index.get(SIZE_KEY)![0]!;
  const scores = new Float64Array(size);
  const matched = new Uint16Array(size);
  for (const term of new Set(termsOf(query.slice(0, 4000)))) {
    const postings = index.get(term) ?? [];
    const rarity = Math.log(1 + (size - postings.length + 0.5) / (postings.length + 0.5));
    for (const posting of postings) {
      scores[posting >>> STRENGTH_BITS]! += rarity * (posting & FULL_STRENGTH) / FULL_STRENGTH;
      matched[posting >>> STRENGTH_BITS]!++;
    }
  }
  const best = Array.from(scores, (score, position) => ({ position, score })).filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score).slice(0, limit);
  return abstain && !best.some(({ position }) => matched[position]! > 1) ? [] : best;
}
