import type { Cut, Fault, Lines } from "./finding.ts";

export const SUGGESTION_KINDS = ["asks-nothing", "all-gone", "listable", "move"] as const;

export type SuggestionKind = typeof SUGGESTION_KINDS[number];

/** Takes lines, word for word, to the end of another file. */
export interface Move extends Lines {
  action: "move";
  /** In `displayPath` form. */
  to: string;
  /** What that file starts with when the move creates it, such as front matter. With LF. */
  head: string;
  /** The lines as they arrive: the same words, with relative links that work from there. With LF, and one at the end. */
  text: string;
  /** What stands in the place of the lines, such as one line that says when to read them. With LF, or empty. */
  leave: string;
  /** The passages that `leave` holds, and which therefore do not arrive. */
  staying?: Lines[];
}

/** A saving that is the owner's to choose. It fails nothing. */
export interface Suggestion extends Fault, Lines {
  /** The same for the same words in the same file, wherever they stand. */
  id: string;
  kind: SuggestionKind;
  /** In `displayPath` form. */
  file: string;
  /** An estimate of what it saves each time the file loads, less what a move leaves behind or adds. */
  tokens: number;
  change: Cut | Move;
}
