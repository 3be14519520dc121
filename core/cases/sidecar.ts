import * as v from "valibot";
import { validateJson } from "../base/validate.ts";

/** Holds what `claude plugin eval` would refuse in the case's own files. */
export const SIDECAR_FILE = "trimwrit.json";

const samples = v.optional(v.array(v.string()));

const GraderNotes = v.strictObject({
  target: v.optional(v.literal("outbox")),
  must_match: samples,
  must_not_match: samples,
}, "expected target, must_match or must_not_match");

/** Unknown top-level keys are kept. `version` changes only when ignoring a new key would misread the case. */
const SidecarSchema = v.looseObject({
  version: v.optional(v.literal(1, "this trimwrit reads version 1 only. Upgrade it"), 1),
  sandbox_note: v.optional(v.boolean()),
  /** By grader name. */
  graders: v.optional(v.record(v.string(), GraderNotes), {}),
});

export type GraderNotes = v.InferOutput<typeof GraderNotes>;
export type Sidecar = v.InferOutput<typeof SidecarSchema>;

/** Reads a sidecar's text. A case with none has an empty one. */
export function parseSidecar(text: string | undefined, source: string): Sidecar {
  return validateJson(SidecarSchema, text ?? "{}", source);
}
