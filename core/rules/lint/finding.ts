// What lint reports: findings and suggestions, each with its edit as data.
import type { Fault } from "../../host/harness/faults.ts";

export type { Fault };

/** Lines of a file, from 1 and inclusive. */
export interface Lines {
  line: number;
  end: number;
}

export function overlap(a: Lines, b: Lines): boolean {
  return a.line <= b.end && b.line <= a.end;
}

export function contains(outer: Lines, inner: Lines): boolean {
  return outer.line <= inner.line && inner.end <= outer.end;
}

/** Deletes whole lines. What is left must mean what it did before. */
export interface Cut extends Lines {
  action: "cut";
  /** An `@import` that stands in their place, and brings the same words from a file beside this one. */
  leave?: string;
}

export function cut({ line, end }: Lines): Cut {
  return { action: "cut", line, end };
}

/** Puts `to` in the place of the first `from` on a line. */
export interface Replace {
  action: "replace";
  line: number;
  from: string;
  to: string;
}

/** Something shown to be wrong. Its message holds the evidence. */
export interface Finding extends Fault {
  /** In `displayPath` form. */
  file: string;
  /** From 1. */
  line: number;
  /** The last line, when it is about several. */
  end?: number;
  /** One of the `kinds` of its check. */
  kind: string;
  /** The edit of `file` that `trim --apply` makes. Only where it is proven and there is no other sensible one. */
  fix?: Cut | Replace;
}

export const SUGGESTION_KINDS = ["asks-nothing", "all-gone", "listable", "move"] as const;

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
  kind: typeof SUGGESTION_KINDS[number];
  /** In `displayPath` form. */
  file: string;
  /** An estimate of what it saves each time the file loads, less what a move leaves behind or adds. */
  tokens: number;
  change: Cut | Move;
}
