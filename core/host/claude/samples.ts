// Payloads with which `doctor` tries our hooks.
import { join } from "@std/path";
import { samplesOf } from "../shared/samples.ts";
import { EVENTS } from "./hooks.ts";

const INPUT = { command: "echo hello", content: "hello\n", prompt: "Say hello." };

export const SAMPLES = samplesOf(EVENTS, {
  shell: "Bash",
  inputOf: (_, cwd) => ({ ...INPUT, file_path: join(cwd, "sample.txt") }),
  variables: (scratch, cwd) => ({ CLAUDE_CONFIG_DIR: join(scratch, "claude"), CLAUDE_PROJECT_DIR: cwd }),
});
