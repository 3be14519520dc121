import * as v from "valibot";
import { TOOL_USES } from "../sidecar.ts";
import { CUES_JSON_SCHEMA } from "./cues.ts";

export const MIN_PROMPTS = 3;
/** Every prompt adds to the runs that a deletion needs. */
const MAX_PROMPTS = 6;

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
  kind: v.picklist(["testable", "safety", "untestable"]),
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

const STRING = { type: "string" };

/** Only the shape. The client pays for another answer after each miss, so all else is left to our own checks. */
export const DRAFT_JSON_SCHEMA: object = {
  type: "object",
  required: ["reason", "kind"],
  properties: {
    reason: STRING,
    kind: { type: "string", enum: DraftSchema.entries.kind.options },
    tools: { type: "string", enum: ["none", ...TOOL_USES] },
    english: STRING,
    inverted: STRING,
    cues: CUES_JSON_SCHEMA,
    cases: {
      type: "array",
      items: {
        type: "object",
        required: ["prompt", "good", "bad"],
        properties: Object.fromEntries(Object.keys(DraftedCase.entries).map((key) => [key, STRING])),
      },
    },
  },
};
