import * as v from "valibot";

const list = v.nullish(v.array(v.string()), []);

/** The keys of a rule's `details` that decide when it is retrieved. */
export const RETRIEVAL_DETAILS = v.object({
  /** Set on a proposal of the agent's, which is delivered before anyone has approved it. */
  provisional: v.nullish(v.boolean(), false),
  /** When it applies, in prose. Unlike `trigger`, it puts no line into a rule file or a conversation's start. */
  when: v.nullish(v.string(), null),
  /** Globs, read as a guard's are. A write to such a file brings the rule. */
  paths: list,
  /** With either of these the rule is method guidance, and is not ranked. */
  modes: list,
  phases: list,
  /** Further text by name, such as examples, that is searched and not delivered. */
  search: v.nullish(v.record(v.string(), v.string()), {}),
});
