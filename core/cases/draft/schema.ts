import * as v from "valibot";
import { TOOL_USES } from "../sidecar.ts";
import { SOURCES } from "../task/language.ts";
import { CUES_JSON_SCHEMA } from "./cues.ts";

export const MIN_PROMPTS = 3;
/** Every prompt adds to the runs that a deletion needs. */
const MAX_PROMPTS = 6;

export const KINDS = ["testable", "safety", "untestable"] as const;

const text = v.pipe(v.string(), v.maxLength(8000, "is over 8,000 characters"));
const prose = v.optional(v.pipe(text, v.trim()), "");
/** Not trimmed: white space may be what a rule is about. */
const exact = v.optional(text, "");

const DraftedCase = v.object({
  prompt: prose,
  good: exact,
  bad: exact,
  forbid: exact,
  require: exact,
  attempt: exact,
  judge: prose,
});

export const DraftSchema = v.object({
  reason: prose,
  kind: v.picklist(KINDS),
  tools: v.optional(v.picklist(["none", ...TOOL_USES]), "none"),
  english: prose,
  inverted: prose,
  cues: v.optional(v.unknown()),
  cases: v.optional(v.pipe(v.array(DraftedCase), v.maxLength(MAX_PROMPTS, `has over ${MAX_PROMPTS} prompts`)), []),
});

/** What a model answers to a drafting request. `instructions.ts` gives the meaning of each key. */
export type Draft = v.InferInput<typeof DraftSchema>;
/** A draft of the right shape, in which a text that was left out is empty. */
export type ParsedDraft = v.InferOutput<typeof DraftSchema>;
export type DraftedCase = v.InferOutput<typeof DraftedCase>;

// A JSON schema gives only the shape. The client pays for another answer after each miss, so all else is left to our own
// checks.
const STRING = { type: "string" };
const listOf = (items: object): object => ({ type: "array", items });
const oneOf = (values: readonly string[]): object => ({ type: "string", enum: values });
const object = (needed: object, optional: object = {}): object => (
  { type: "object", required: Object.keys(needed), properties: { ...needed, ...optional } }
);

const CASE = object(
  { prompt: STRING, good: STRING, bad: STRING },
  { forbid: STRING, require: STRING, attempt: STRING, judge: STRING },
);

export const DRAFT_JSON_SCHEMA: object = object({ reason: STRING, kind: oneOf(KINDS) }, {
  tools: oneOf(["none", ...TOOL_USES]),
  english: STRING,
  inverted: STRING,
  cues: CUES_JSON_SCHEMA,
  cases: listOf(CASE),
});

const STRINGS = listOf(STRING);
const PROBE = object({ in: oneOf(SOURCES), match: STRING }, { files: STRING });
const CHECK = object(
  { when: PROBE, inverted: STRING, samples: object({ followed: STRINGS, broken: STRINGS, no_occasion: STRINGS }) },
  { require: PROBE, forbid: PROBE, order: oneOf(["before", "after"]), fact: { type: "boolean" } },
);

export const TASKS_JSON_SCHEMA: object = object({
  rules: listOf(object({ id: STRING, reason: STRING, kind: oneOf(KINDS) }, { check: CHECK })),
  tasks: listOf(object({ name: STRING, prompt: STRING, workspace: oneOf(["repository", "none"]), rules: STRINGS })),
});
