// Payloads with which `doctor` tries our hooks.
import { join } from "@std/path";
import * as v from "valibot";
import { samplesOf } from "../shared/samples.ts";
import { EVENTS } from "./hooks.ts";

const PATCH = "*** Begin Patch\n*** Add File: sample.txt\n+hello\n*** End Patch";

export const SAMPLES = samplesOf(EVENTS, {
  shell: "Bash",
  inputOf: (tool) => ({ command: tool === "apply_patch" ? PATCH : "echo hello" }),
  fields: { turn_id: "doctor" },
  only: {
    decision: v.optional(v.literal("block")),
    reason: v.optional(v.string()),
    hookSpecificOutput: v.optional(v.unknown()),
  },
  variables: (scratch) => ({ CODEX_HOME: join(scratch, "codex") }),
});
