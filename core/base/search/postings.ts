// How an index lies in a table. A term is its own key; every other key starts with a character that no term has.
//
// A term's value is its number, how many documents have it, and their postings. A search reads them all, so only the
// strongest are kept there. The others lie with their document, and are read for the few that come near the top.

/** The number of documents, then the number of different terms. */
export const SIZE_KEY = "#size";

export const MOST_POSTINGS = 400;

/** A posting is one word: the document's position, then the term's saturated frequency there, in 255ths. */
export const STRENGTH_BITS = 8;
export const FULL_STRENGTH = 2 ** STRENGTH_BITS - 1;

/** A document's remaining postings, each with the term's number in place of the position. */
export function restKey(position: number): string {
  return `#${position}`;
}
