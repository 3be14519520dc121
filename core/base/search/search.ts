// The half of BM25F that depends on the query, and the choice to give nothing.
import { COMMON_TERMS, termsOf } from "./terms.ts";
import { CUED_KEY, FULL_STRENGTH, MOST_POSTINGS, restKey, SIZE_KEY, STRENGTH_BITS, type Table } from "./table.ts";

export interface SearchOptions {
  /** The most results. 5 by default. */
  limit?: number;
  /** Whether to give nothing when no document fits well, and to leave out those far behind. True by default. */
  abstain?: boolean;
}

interface Match {
  /** In the list that the index was built from. */
  position: number;
  score: number;
  /** Its overlap with the query, as a share of what chance does not explain. From 1 up, it fits well. */
  fit: number;
  cued: boolean;
  /** How many of the query's terms it has. */
  shared: number;
}

/** What an everyday word adds to an overlap. The ranking goes by rarity alone. */
const COMMON_WEIGHT = 0.4;
/**
 * Cues give chance more words to hit. So a document that has them needs `bar` times the overlap, and more again beyond
 * `terms` query terms, which are mostly pasted output. It needs a fit of `beside` to come along with a better one, and
 * of `near` to be a near miss.
 */
const CUED = { bar: 1.24, terms: 24, growth: 0.4, beside: 0.7, near: 0.9 };
/**
 * Chance seldom puts one document far ahead. So when the best has cues and shares at least `terms` terms with the query,
 * its fit grows with its lead over the second, counted up to `most` times.
 */
const LEAD = { terms: 3, most: 2, growth: 0.3 };
/** Abstention looks at this many of the best, whatever the limit. */
const JUDGED = 5;
const LEAST_SHARE_OF_BEST = 0.35;
/** How much of a long query is read at each end. What lies between is usually pasted. */
const END = { characters: 1000, terms: 32 };
/** How many of the best get their remaining postings added. */
const FINISHED = 24;
/** The first pass counts in whole numbers, which a cold engine does several times faster. */
const SCALE = 1000;

interface Term {
  number: number;
  documents: number;
  postings: Uint32Array;
  weight: number;
  rarity: number;
}

/**
 * The overlap that counts as a fit. Chance gives more to a longer query, and more again in a larger vocabulary. Rarity
 * plays no part: a word that a set of documents seldom uses is, if anything, a sign of another subject.
 */
function requiredOverlap(queryWeight: number, vocabulary: number): number {
  const forVocabulary = Math.min(1.25, Math.max(0.45, 0.5 * (vocabulary / 200) ** 0.25));
  return forVocabulary * Math.max(1, queryWeight ** 0.25, queryWeight ** 0.5 / 1.8);
}

/** The positions of the highest scores. A score that cannot enter costs one comparison. */
function highest(scores: Int32Array, most: number): number[] {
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

function queryTerms(query: string): Set<string> {
  const { characters, terms } = END;
  const read = query.length > 2 * characters ? `${query.slice(0, characters)} ${query.slice(-characters)}` : query;
  const all = [...new Set(termsOf(read))];
  return new Set([...all.slice(0, terms), ...all.slice(-terms)]);
}

function lookUp(index: Table, term: string, size: number): Term {
  const value = index.get(term) ?? new Uint32Array(2);
  const [number = 0, documents = 0] = value;
  const weight = COMMON_TERMS.has(term) ? COMMON_WEIGHT : 1;
  const rarity = Math.log(1 + (size - documents + 0.5) / (documents + 0.5));
  return { number, documents, postings: value.subarray(2), weight, rarity };
}

type Totals = Record<"scores" | "overlaps" | "shared", Int32Array>;

function addUp(postings: Uint32Array, { scores, overlaps, shared }: Totals, score: number, overlap: number): void {
  for (let at = 0; at < postings.length; at++) {
    const position = postings[at]! >>> STRENGTH_BITS;
    const strength = postings[at]! & FULL_STRENGTH;
    scores[position]! += score * strength;
    overlaps[position]! += overlap * strength;
    shared[position]!++;
  }
}

/** At least the `most` best, where there are that many. */
function matches(index: Table, query: string, most: number): Match[] {
  const [size = 0, vocabulary = 0] = index.get(SIZE_KEY)!;
  if (size === 0) return [];
  const terms = Array.from(queryTerms(query), (term) => lookUp(index, term, size));
  const [scores, overlaps, shared] = [new Int32Array(size), new Int32Array(size), new Int32Array(size)];
  const add = (postings: Uint32Array, { weight, rarity }: Term): void =>
    addUp(postings, { scores, overlaps, shared }, Math.ceil(SCALE * rarity), Math.round(SCALE * weight));
  for (const term of terms) add(term.postings, term);

  const cut = new Map(terms.filter(({ documents }) => documents > MOST_POSTINGS).map((term) => [term.number, term]));
  const best = highest(scores, cut.size > 0 ? Math.max(most, FINISHED) : most);
  for (const position of cut.size > 0 ? best : []) {
    index.get(restKey(position))?.forEach((rest) => {
      const term = cut.get(rest >>> STRENGTH_BITS);
      if (term) add(Uint32Array.of(position << STRENGTH_BITS | rest & FULL_STRENGTH), term);
    });
  }
  const unit = SCALE * FULL_STRENGTH;
  const required = requiredOverlap(terms.reduce((sum, { weight }) => sum + weight, 0), vocabulary);
  const cuedBar = CUED.bar * Math.max(1, terms.length / CUED.terms) ** CUED.growth;
  const bits = index.get(CUED_KEY);
  return best.map((position) => {
    const cued = bits !== undefined && (bits[position >>> 5]! >>> position % 32 & 1) === 1;
    const fit = overlaps[position]! / unit / required / (cued ? cuedBar : 1);
    return { position, score: scores[position]! / unit, fit, cued, shared: shared[position]! };
  })
    .sort((a, b) => b.score - a.score || a.position - b.position);
}

function fitOfFirst([first, second]: readonly Match[]): number {
  if (!first || !second || !first.cued || first.shared < LEAD.terms) return first?.fit ?? 0;
  return first.fit * Math.min(first.score / second.score, LEAD.most) ** LEAD.growth;
}

/** The documents that fit the query. When none does, `near` is the best one, if it has cues and came close. */
export function judge(index: Table, query: string, limit = 5): { fitting: Match[]; near?: Match } {
  const best = matches(index, query, Math.max(limit, JUDGED));
  const close = best.filter(({ score }) => score >= LEAST_SHARE_OF_BEST * best[0]!.score);
  const bestFit = Math.max(fitOfFirst(best), ...close.slice(0, JUDGED).map(({ fit }) => fit));
  if (bestFit >= 1) return { fitting: close.filter(({ cued, fit }) => !cued || fit >= CUED.beside).slice(0, limit) };
  return { fitting: [], near: bestFit >= CUED.near && best[0]!.cued ? best[0] : undefined };
}

/** The documents that fit the query, best first. Of two that tie, the earlier comes first. */
export function search(index: Table, query: string, { limit = 5, abstain = true }: SearchOptions = {}): Match[] {
  return abstain ? judge(index, query, limit).fitting : matches(index, query, Math.max(limit, JUDGED)).slice(0, limit);
}
