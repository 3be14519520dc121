// What trimwrit starts itself for during a paid call. It stands in for a shell, which not every machine has.
import { join } from "@std/path";
import { SHOWN_LOG } from "../core/deliver/context/shown_log.ts";
import { selfCommand } from "../core/base/process/self.ts";
import { runProcess } from "../core/base/process/spawn.ts";
import { killWhenInputEnds } from "../core/base/process/tree.ts";
import { readText, writeAll } from "../core/base/store/files.ts";
import { host } from "../core/host/registry.ts";

/** Returns the exit code. */
export async function runInternal([job, first = "", second = ""]: readonly string[]): Promise<number> {
  if (job === "tether") {
    await killWhenInputEnds(first);
    return 0;
  }
  const tmp = Deno.env.get("TMPDIR");
  if (!tmp) return 1;
  // Each run has a TMPDIR of its own, outside the folder whose new files are graded.
  const state = join(tmp, "trimwrit");
  if (job === "context") {
    const { code, stdout, stderr } = await runProcess([...selfCommand(), "gate", "context"], {
      env: { ...Deno.env.toObject(), TRIMWRIT_HOME: state, [host.userDirVariable]: join(state, "config") },
      stdin: await new Response(Deno.stdin.readable).text(),
    });
    writeAll(Deno.stdout, stdout);
    writeAll(Deno.stderr, stderr);
    return code;
  }
  if (!readText(join(state, SHOWN_LOG))?.includes(JSON.stringify(second))) {
    writeAll(Deno.stderr, `${first} was not retrieved\n`);
    return 1;
  }
  return 0;
}
