// The files of claude-adapt-rules, which was first called claude-learn.
import * as v from "valibot";

const text = v.nullish(v.string(), "");
const texts = v.nullish(v.array(v.string()), []);

function oneOf<const T extends string>(first: T, ...others: T[]): v.GenericSchema<unknown, T> {
  return v.pipe(text, v.transform((word) => word.trim().toLowerCase() || first), v.picklist([first, ...others]));
}

export const AdaptLedger = v.object({
  schema: v.optional(v.literal(1, "only schema 1 is known")),
  rules: v.array(v.unknown()),
});

export const AdaptRule = v.looseObject({
  id: v.string(),
  rule: v.pipe(v.string(), v.trim(), v.nonEmpty("is empty")),
  why: text,
  category: text,
  scope: v.pipe(v.string(), v.trim(), v.regex(/^(?:global$|repo:.)/i, "must be global or repo:NAME")),
  status: oneOf("proposed", "adopted", "retired"),
  delivery: oneOf("always", "on_demand"),
  trigger: text,
  enforceable: v.nullish(v.boolean(), false),
  guard: v.nullish(v.looseObject({ tool: text, pattern: text, message: text }), {}),
  evidence: v.nullish(v.array(v.looseObject({ session: text, ts: text, quote: text, project: text, uuid: text })), []),
  first_seen: text,
  adopted: text,
  violation_count: v.nullish(v.number(), 0),
});
export type AdaptRule = v.InferOutput<typeof AdaptRule>;

/** A line of the queue or the corpus. */
export const AdaptEvent = v.object({
  session: v.string(),
  text: v.string(),
  uuid: text,
  ts: text,
  project: text,
  project_name: text,
  score: v.nullish(v.number(), 0),
  lexical: texts,
  structural: texts,
  prev_tools: texts,
  prev_files: texts,
  prev_assistant_text: text,
});

export const AdaptQueueState = v.object({ consumed: texts });

export const AdaptGuardFire = v.object({ rule: v.string() });
