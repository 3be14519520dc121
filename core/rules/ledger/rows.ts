// The stored form of the ledger. legacy.ts fills in the `uid` and `ref` of a line that has none.
import * as v from "valibot";
import { RULE_FIELDS } from "./rule.ts";

const text = v.nullish(v.string(), null);
const amount = v.pipe(v.number(), v.integer(), v.minValue(0));
const common = { uid: v.optional(v.string()), at: v.optional(v.string(), "") };
/** The uid of the correction or rule that the line is about. */
const ref = v.optional(v.string());

/** Takes back one edit of a file whose hash is `sha256`: from `line`, `remove` lines give way to `insert`. */
const UNDO = v.object({ sha256: v.string(), line: amount, remove: amount, insert: v.string() });

/** Where a block stood: the keys of its neighbours, nearest first, and the blank lines on each side. */
const PLACE = v.object({
  line: amount,
  above: v.array(v.string()),
  below: v.array(v.string()),
  blank_above: amount,
  blank_below: amount,
});

/** Changes of one call of `trim`, each by its `n`. */
const changes = v.optional(v.array(amount));

/** Neighbouring lines of a file that a call of `trim` treated alike. */
const STRETCH = v.object({
  /** Lines that it left alone: a short hash of each, with commas between. */
  kept: v.optional(v.string()),
  /** Any other lines. They have their line ends only in a file that mixes several kinds. */
  lines: v.optional(v.array(v.string())),
  /** They are gone while all of these stand. */
  gone: changes,
  /** They are there while any of these stands. */
  added: changes,
  /** They open a file that a move created. */
  head: v.optional(v.boolean()),
  swaps: v.optional(v.array(v.object({ change: amount, from: v.string(), to: v.string() }))),
});

/** Set in place of the words, when they are kept in the state folder. */
const isPrivate = v.optional(v.boolean());

const CORRECTION = v.object({
  kind: v.literal("correction"),
  ...common,
  id: v.string(),
  text: v.string(),
  tag: text,
  consequence: text,
  session: text,
  source: v.nullish(v.string(), "manual"),
  case: text,
  rule: text,
  promoted: text,
  private: isPrivate,
});

const AMEND = v.object({ kind: v.literal("amend"), ...common, id: v.string(), ref, field: v.string(), value: text });

const PROMOTION = v.object({
  kind: v.literal("promotion"),
  ...common,
  rule: v.string(),
  ref,
  tag: text,
  route: text,
  consequence: text,
  corrections: v.optional(v.array(v.string()), []),
  /** The uid of the removal that this line takes back. */
  restores: v.optional(v.string()),
  target: v.optional(v.string()),
  undo: v.optional(UNDO),
  private: isPrivate,
});

const REMOVAL = v.object({
  kind: v.literal("removal"),
  ...common,
  rule: v.string(),
  ref,
  reason: v.nullish(v.string(), ""),
  numbers: v.optional(v.unknown()),
  target: v.optional(v.string()),
  place: v.optional(PLACE),
  /** Set when no file held the rule: the status that a restore gives it back. */
  was: v.optional(RULE_FIELDS.entries.status),
  /** The block's exact text, markers and line ends included. */
  text: v.optional(v.string()),
  /** The exact lead-in of the list that a unit was an item of. */
  lead: v.optional(v.string()),
  undo: v.optional(UNDO),
  private: isPrivate,
});

const RULE = v.object({
  kind: v.literal("rule"),
  ...common,
  rule: v.string(),
  ref: v.string(),
  set: v.partial(RULE_FIELDS),
  /** The exact text of a block that was overwritten. */
  replaced: v.optional(v.string()),
  private: isPrivate,
});

/** A fix or a suggestion that `trim` applied. */
const CHANGE = v.object({
  kind: v.literal("change"),
  ...common,
  id: v.string(),
  call: v.string(),
  n: amount,
  /** The kind of finding or suggestion. */
  ground: v.string(),
  target: v.string(),
  reason: v.string(),
  /** The ids of the changes that lay inside it. */
  covers: v.optional(v.array(v.string()), []),
  private: isPrivate,
});

/** What the changes of one call did to one file. */
const EDIT = v.object({
  kind: v.literal("edit"),
  ...common,
  call: v.string(),
  target: v.string(),
  /** For a new file: how many parts of its path, from the end, did not exist. */
  created: v.optional(amount),
  /** Left out for a file of one line. */
  line_end: v.optional(v.pipe(v.string(), v.regex(/^(?:\r\n?|\n)$/))),
  stretches: v.optional(v.array(STRETCH)),
  private: isPrivate,
});

/** Takes back changes of one call. */
const UNDO_CHANGES = v.object({ kind: v.literal("undo"), ...common, call: v.string(), changes: v.array(amount) });

const KINDS = [CORRECTION, AMEND, PROMOTION, REMOVAL, RULE, CHANGE, EDIT, UNDO_CHANGES] as const;
const KNOWN = v.variant("kind", KINDS);
const FROM_A_LATER_VERSION = v.pipe(v.unknown(), v.transform(() => null));

function hasUnknownKind(input: unknown): boolean {
  const kind = (input as { kind?: unknown } | null)?.kind;
  // Kinds are lower-case words, so `Correction` is a slip of the hand and is reported.
  return typeof kind === "string" && /^[a-z_-]+$/.test(kind) &&
    KINDS.every(({ entries }) => entries.kind.literal !== kind);
}

/** One line of the ledger, or null for a kind that this version does not know. */
export const ROW = v.lazy((input) => hasUnknownKind(input) ? FROM_A_LATER_VERSION : KNOWN);

export type Row = v.InferOutput<typeof KNOWN>;
export type RowOf<Kind extends Row["kind"]> = Extract<Row, { kind: Kind }>;
/** A line with the uids by which it is folded. */
export type LinkedRow =
  | RowOf<"correction"> & { uid: string }
  | RowOf<"amend"> & { ref: string }
  | RowOf<"promotion" | "removal"> & { uid: string; ref: string }
  | RowOf<"rule" | "change" | "edit" | "undo">;
export type NewRow = v.InferInput<typeof KNOWN>;
export type Undo = v.InferOutput<typeof UNDO>;
export type Stretch = v.InferOutput<typeof STRETCH>;
export type Place = v.InferOutput<typeof PLACE>;
