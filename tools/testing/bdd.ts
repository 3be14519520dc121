// What `@std/testing/bdd` names, so every test file loads it, however it is started. It takes the user's own folders
// out of the environment of the test process, and so out of reach of the code under test and of its children.
import { join } from "@std/path";
import { tmpdir } from "node:os";
import { denoDir } from "./deno_dir.ts";

export { after, before, describe, it } from "node:test";

// Once it holds a test, `node:test` hides uncaught errors, so a file that threw halfway through loading would pass.
for (const event of ["error", "unhandledrejection"]) addEventListener(event, (e) => e.stopImmediatePropagation());

const USER_FOLDERS = [
  "TRIMWRIT_HOME",
  "CLAUDE_CONFIG_DIR",
  "CLAUDE_PROJECT_DIR",
  "CODEX_HOME",
  "GEMINI_CLI_HOME",
  "XDG_CONFIG_HOME",
];

// Test files are threads of one process, and each sets the same values. The folder exists once something writes there.
const home = Deno.env.get("TRIMWRIT_TEST_HOME") ?? join(tmpdir(), `trimwrit-test-home-${Deno.pid}`);
Deno.env.set("DENO_DIR", denoDir());
for (const name of USER_FOLDERS) Deno.env.delete(name);
for (const name of ["HOME", "USERPROFILE"]) Deno.env.set(name, home);
