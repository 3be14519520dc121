// How an index lies in a table. A term is its own key; every other key starts with a character that no term has.

/** The number of documents, then the number of different terms. */
export const SIZE_KEY = "#size";

/** A posting is one word: the document's position, then the term's saturated frequency there, in 255ths. */
export const STRENGTH_BITS = 8;
export const FULL_STRENGTH = 2 ** STRENGTH_BITS - 1;
