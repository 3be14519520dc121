// What only some rules need, such as a trigger or a guard. It is checked here, once, as the ledger is read.
import * as v from "valibot";
import { describeIssue } from "../../base/validate.ts";

const text = v.nullish(v.string());
const list = v.nullish(v.array(v.string()));
const flag = v.nullish(v.boolean());

/** What a unit is recognised by. It holds no words, so a private file's can go into the ledger. */
export const UNIT_HASHES = v.object({
  /** Of its words, whatever their wrapping, bullet or number. */
  hash: v.string(),
  /** A hash of its headings. */
  section: v.string(),
  /** Which of how many identical units in that section it is, as in `1/2`. */
  copy: v.string(),
  /** The hashes of other units that read much like it, none of which is therefore an edit of it. */
  unlike: v.optional(v.array(v.string())),
});

/** A draft that gave no cases, kept so that it is not paid for twice. */
const DRAFT_NOTE = v.object({
  kind: v.picklist(["safety", "untestable", "rejected"]),
  reason: v.string(),
  /** Of the words that it is about. */
  sha256: v.string(),
});
export type DraftNote = v.InferOutput<typeof DRAFT_NOTE>;

const MAX_LENGTH = 2000;
const orEmpty = v.nullish(v.string(), "");
const bounded = v.pipe(orEmpty, v.maxLength(MAX_LENGTH, `must be at most ${MAX_LENGTH} characters`));
const samples = v.nullish(v.array(v.string()), []);

/** An import has only `tool`, `pattern` and `message`. */
export const GUARD = v.pipe(
  v.object({
    /** Names separated by commas, or `*` for any. */
    tool: orEmpty,
    /** The key of the tool's input. "" is the tool's usual one. */
    field: orEmpty,
    /** In Python's spelling. */
    pattern: bounded,
    /** Whether the pattern reads a shell command's whole text, quotations included. */
    mentions: v.nullish(v.boolean(), false),
    /** A glob of files that may not be changed. */
    path: bounded,
    /** What to do instead. */
    message: orEmpty,
    refuses: samples,
    passes: samples,
    /** When it was set. */
    at: orEmpty,
  }),
  v.check(({ pattern, path }) => (pattern === "") !== (path === ""), "needs either a pattern or a path"),
);
export type Guard = v.InferOutput<typeof GUARD>;

/** These say where and when the rule applies, so a malformed one is a fault of the rule. */
const TERMS = {
  /** For a project rule of the private store: the project's id. */
  project: text,
  /** The project's name, which is all that an import may know of it. */
  project_name: text,
  why: text,
  category: text,
  /** Whether a guard could enforce it, in the opinion of whoever proposed it. */
  enforceable: flag,
  /** When an on-demand rule applies, in prose. */
  trigger: text,
  /** For a deferred rule: the file that holds its trigger line, while `target` holds the rule. */
  trigger_in: text,
  /** Set once `approve` has copied a private rule: the root's folder. The copy has the same uid. */
  approved_into: text,
};

/** These decide when it is retrieved, so a malformed one stops only that. */
const RETRIEVAL = {
  /** Set on a proposal of the agent's, which is delivered before anyone has approved it. */
  provisional: flag,
  /** When it applies, in prose. Unlike `trigger`, it puts no line into a rule file or a conversation's start. */
  when: text,
  /** Globs, read as a guard's are. A write to such a file brings the rule. */
  paths: list,
  /** With either of these the rule is method guidance, and is not ranked. */
  modes: list,
  phases: list,
  /** Further text by name, such as examples, that is searched and not delivered. */
  search: v.nullish(v.record(v.string(), v.string())),
};

/** What trimwrit noted for itself. A malformed one counts as missing. */
const NOTES = {
  unit: v.optional(UNIT_HASHES),
  draft: v.optional(DRAFT_NOTE),
  /** The hash of the words that its cases were drafted for. */
  drafted_for: text,
  /** The hash of the words that the owner said are no safety rule. */
  not_safety: v.optional(v.union([v.string(), v.literal(false)])),
  /** What a developer would type when it applies. `currentCues` reads it. `imported` ones come and go with their file. */
  cues: v.nullish(v.object({ list: v.array(v.string()), written_for: v.string(), imported: flag })),
  /** Of what an import read, to tell whether that has changed. */
  source_hash: text,
  /** A learned skill's name. */
  skill: text,
  /** What an import had that has no place of its own. */
  imported: v.optional(v.unknown()),
};

const DETAILS = v.object({ ...TERMS, ...RETRIEVAL, ...NOTES });
export type Details = v.InferOutput<typeof DETAILS>;

/** What a line may set. A cleared guard is null. */
export type NewDetails = Details & { guard?: v.InferInput<typeof GUARD> | null };

export interface CheckedDetails {
  /** Without the keys that are malformed. */
  details: Details;
  /** What is malformed. */
  fault?: string;
  /** As `fault`, counting the keys that only retrieval reads. */
  retrievalFault?: string;
  guard?: Guard;
  /** Set in place of `guard` when that is malformed, since it must still be reported and cleared. */
  guardFault?: string;
}

function readGuard(stored: unknown): Pick<CheckedDetails, "guard" | "guardFault"> {
  if (Array.isArray(stored)) return { guardFault: "expected an object, not a list" };
  // An import writes `{}` for none.
  if (!stored || (typeof stored === "object" && !Object.values(stored).some(Boolean))) return {};
  const result = v.safeParse(GUARD, stored);
  return result.success ? { guard: result.output } : { guardFault: describeIssue(result.issues[0]) };
}

/** What is sound stays in `details` as stored, unknown keys and their order included: a measurement is keyed by them. */
export function readDetails(stored: Record<string, unknown>): CheckedDetails {
  const guard = readGuard(stored.guard);
  const { issues } = v.safeParse(DETAILS, stored);
  if (!issues) return { details: stored, ...guard };
  const malformed = new Map(issues.map((issue) => [String(issue.path?.[0].key), issue]));
  const details = Object.fromEntries(Object.entries(stored).filter(([key]) => !malformed.has(key)));
  const faultIn = (keys: object): string | undefined =>
    [...malformed].filter(([key]) => key in keys).map(([, issue]) => describeIssue(issue))[0];
  return { details, ...guard, fault: faultIn(TERMS), retrievalFault: faultIn({ ...TERMS, ...RETRIEVAL }) };
}
