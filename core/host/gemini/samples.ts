// Payloads with which `doctor` tries our hooks.
import { samplesOf } from "../shared/samples.ts";
import { EVENTS } from "./hooks.ts";

export const SAMPLES = samplesOf(EVENTS, {
  shell: "run_shell_command",
  inputOf: () => ({ command: "echo hello", file_path: "sample.txt", content: "hello\n" }),
  fields: { prompt_response: "Hello." },
  variables: (scratch, cwd) => ({ GEMINI_CLI_HOME: scratch, GEMINI_PROJECT_DIR: cwd }),
});
