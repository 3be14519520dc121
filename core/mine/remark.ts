import * as v from "valibot";

/** Something that the user said which may be a correction, as `scan` stores it. Every text is redacted. */
export const Remark = v.object({
  /** The same in every channel and file that holds the remark. */
  id: v.string(),
  session: v.string(),
  /** Of the transcript's record. */
  uuid: v.string(),
  /** ISO 8601. */
  at: v.string(),
  /** The project's id. "" when an import knows only its name. */
  project: v.string(),
  project_name: v.string(),
  text: v.string(),
  score: v.number(),
  /** The names of the signals that scored. */
  signals: v.array(v.string()),
  /** What the agent had just said and done. */
  before: v.object({ text: v.string(), tools: v.array(v.string()), files: v.array(v.string()) }),
});
export type Remark = v.InferOutput<typeof Remark>;
