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
