// What trimwrit starts itself for during a paid call. It stands in for a shell, which not every machine has.
import { join } from "@std/path";
import { shownLogPath } from "../core/context/shown_log.ts";
import { killWhenInputEnds } from "../core/process/tree.ts";
import { readText, writeAll } from "../core/store/files.ts";
import { runHook } from "./hook.ts";

/** Returns the exit code. */
export async function runInternal([job, first = "", second = ""]: readonly string[]): Promise<number> {
  if (job === "tether") {
    await killWhenInputEnds(first);
    return 0;
  }
  const tmp = Deno.env.get("TMPDIR");
  if (!tmp) return 1;
  // Each run has a TMPDIR of its own, outside the folder whose new files are graded.
  Deno.env.set("TRIMWRIT_HOME", join(tmp, "trimwrit"));
  Deno.env.set("CLAUDE_CONFIG_DIR", join(tmp, "trimwrit", "config"));
  if (job === "context") await runHook(["context"]);
  else if (!readText(shownLogPath())?.includes(JSON.stringify(second))) {
    writeAll(Deno.stderr, `${first} was not retrieved\n`);
    return 1;
  }
  return 0;
}
