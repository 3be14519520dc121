import * as v from "valibot";

/** Holds what `claude plugin eval` would refuse in the case's own files. */
export const SIDECAR_FILE = "trimwrit.json";

const samples = v.optional(v.array(v.string()));

const GraderNotes = v.strictObject({
  target: v.optional(v.literal("outbox")),
  must_match: samples,
  must_not_match: samples,
}, "expected target, must_match or must_not_match");

export const TOOL_USES = ["edits", "commands", "other"] as const;
/** What a rule may be about: changing files, running commands, or another use of tools, such as reading. */
export type ToolUse = typeof TOOL_USES[number];

const Drafted = v.object({
  /** The id of the unit or correction. The cases of one group are pooled. */
  group: v.pipe(v.string(), v.nonEmpty("is empty")),
  /** An instruction to do what the rule forbids, which takes the rule's place in a control run. */
  inverted: v.pipe(v.string(), v.trim(), v.nonEmpty("is empty")),
  /** Set when the rule is about using tools. Without them the case can show that it helps, and never that it may go. */
  tools: v.optional(v.array(v.picklist(TOOL_USES))),
}, "expected group and inverted");

/** Unknown top-level keys are kept. `version` changes only when ignoring a new key would misread the case. */
export const SidecarSchema = v.looseObject({
  version: v.optional(v.literal(1, "this trimwrit reads version 1 only. Upgrade it"), 1),
  sandbox_note: v.optional(v.boolean()),
  /** Where the case runs. With none, in a folder that holds only the rule files. */
  workspace: v.optional(v.literal("repository", 'expected "repository"')),
  drafted: v.optional(Drafted),
  /** By grader name. */
  graders: v.optional(v.record(v.string(), GraderNotes), {}),
});

export type Drafted = v.InferOutput<typeof Drafted>;
export type GraderNotes = v.InferOutput<typeof GraderNotes>;
export type Sidecar = v.InferOutput<typeof SidecarSchema>;
