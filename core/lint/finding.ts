export const FINDING_KINDS = [
  "dead-import",
  "missing-path",
  "missing-script",
  "duplicate",
  "vague",
  "enforced",
  "dead-hook",
  "dead-permission",
  "unreadable",
] as const;

export type FindingKind = typeof FINDING_KINDS[number];

/** What is wrong, and what to do about it. Each is one or more whole sentences. */
export interface Fault {
  message: string;
  remedy: string;
}

export interface Finding extends Fault {
  /** In `displayPath` form. */
  file: string;
  /** From 1. */
  line: number;
  kind: FindingKind;
}
