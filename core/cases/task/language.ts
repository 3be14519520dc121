// The language of checks, as it is stored and as a model drafts it.
import * as v from "valibot";

/** What a probe can look in. */
export const SOURCES = [
  "commands",
  "reads",
  "edits",
  "changed",
  "created",
  "deleted",
  "added",
  "removed",
  "commits",
  "answer",
] as const;
export type Source = typeof SOURCES[number];

/** The sources that are a run's steps: they have an order, and nothing later takes one back. */
export const STEPS: ReadonlySet<Source> = new Set(["commands", "reads", "edits"]);

export const OUTCOMES = ["followed", "broken", "no occasion"] as const;
export type Outcome = typeof OUTCOMES[number];

const text = v.pipe(v.string(), v.maxLength(4000, "is over 4,000 characters"), v.nonEmpty("is empty"));

function keys({ expected, received }: v.StrictObjectIssue): string {
  if (expected === "never") return "is not a known key";
  return received === "undefined" ? "is missing" : "must be an object";
}

const Probe = v.strictObject({
  in: v.picklist(SOURCES, `must be one of ${SOURCES.join(", ")}`),
  match: text,
  /** For `added` and `removed`: a pattern of the paths whose lines count. */
  files: v.optional(text),
}, keys);
export type Probe = v.InferOutput<typeof Probe>;

/** A made-up run, as `readSample` reads it. */
const Sample = v.pipe(v.array(text), v.maxLength(60, "has over 60 lines"));

/** What a model drafts of a check. */
export const CHECK_ENTRIES = {
  /** The occasion. */
  when: Probe,
  require: v.optional(Probe),
  /** Whether `require` must come before the first occasion, or after the last. */
  order: v.optional(v.picklist(["before", "after"], "must be before or after")),
  forbid: v.optional(Probe),
  /** Set when the rule states a fact, which `require` shows in use. */
  fact: v.optional(v.boolean()),
  /** An instruction to do what the rule forbids, which takes the rule's place in a control run. */
  inverted: v.pipe(v.string(), v.trim(), text),
  samples: v.strictObject({ followed: Sample, broken: Sample, no_occasion: Sample }, keys),
};

export const CheckSchema = v.strictObject({
  /** The rule's id. */
  rule: text,
  /** The hash of the rule's words when the check was written. It says nothing of other words. */
  words: text,
  /** The start of those words, for a reviewer. */
  about: v.optional(v.string()),
  ...CHECK_ENTRIES,
}, keys);

export type Check = v.InferOutput<typeof CheckSchema>;

/** The part of a check that decides its outcome. */
export type Test = Pick<Check, "when" | "require" | "order" | "forbid" | "fact">;

export function probesOf({ when, require, forbid }: Test): Probe[] {
  return [when, require, forbid].filter((probe) => probe !== undefined);
}

/** A fact needs it too: with the code out of sight, every fact looks needed. */
export function needsRepository(test: Test): boolean {
  return test.fact === true || probesOf(test).some((probe) => probe.in !== "answer");
}
