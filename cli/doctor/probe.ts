// Runs one of our hooks where it can reach nothing real: its state, config and project are scratch folders.
import { DELIMITER, dirname, join } from "@std/path";
import { isSystemError } from "../../core/base/errors.ts";
import { excerpt } from "../../core/base/text.ts";
import { launcherPath } from "../../core/base/install/launcher.ts";
import { type ProcessResult, runProcess } from "../../core/base/process/spawn.ts";
import { writeAtomic } from "../../core/base/store/files.ts";
import { CONFIG_FILE } from "../../gates/kit/config_files.ts";
import type { Gate } from "../../gates/kit/gate.ts";
import { HOW_TO_ALLOW } from "../../gates/kit/objections.ts";
import { functionsOf, host } from "../../core/host/registry.ts";

const samples = await functionsOf("samples");

const TIMEOUT_MS = 20_000;

/** What a program needs in order to start. Others, such as TMUX, would let a gate reach the user's terminal. */
const INHERITED = ["HOME", "TMPDIR", "DENO_DIR", "XDG_CACHE_HOME"];

function faultOf({ ending, code, stdout, stderr }: ProcessResult): string | null {
  if (ending !== "exit") return `gives no answer in ${TIMEOUT_MS / 1000} s`;
  if (code !== 0) return `exits with ${code}: ${excerpt(stderr, 200)}`;
  // Where a failure would refuse every call, the hook hides its exit code.
  if (stdout === "" && /not found|no such file|permission denied/i.test(stderr)) {
    return `fails: ${excerpt(stderr, 200)}`;
  }
  try {
    // A gate may rightly refuse the sample.
    const notice = samples.noticeIn(stdout).replace(`trimwrit: ${HOW_TO_ALLOW}`, "");
    const complaint = /^trimwrit(?:: .*| [\w-]+: (?:crash|timeout) .*)/m.exec(notice)?.[0];
    return complaint ? `reports: ${complaint.replace(/ Recorded in .*/, "")}` : null;
  } catch {
    return `prints what the client cannot read: ${excerpt(stdout, 200)}`;
  }
}

/** What is wrong with the hook that these words start, or null. */
export async function probe(argv: readonly string[], event: string, gates: readonly Gate[]): Promise<string | null> {
  const scratch = Deno.makeTempDirSync({ prefix: "trimwrit-doctor-" });
  try {
    const cwd = join(scratch, "project");
    // It ends the search for a project's config, which could name a program.
    writeAtomic(join(cwd, ".claude", CONFIG_FILE), "{}\n", { durable: false });
    const env = {
      ...Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => INHERITED.includes(name))),
      // A portable handler looks for the launcher under TRIMWRIT_HOME first.
      PATH: [dirname(launcherPath()), Deno.env.get("PATH") ?? ""].join(DELIMITER),
      TRIMWRIT_HOME: join(scratch, "state"),
      ...samples.variables(scratch, cwd),
    };
    const wanted = gates.map(({ events }) => host.hooks.hooksFor(events)[event] ?? []);
    for (const stdin of samples.payloads(event, wanted, cwd)) {
      const fault = faultOf(await runProcess(argv, { cwd, env, stdin, timeoutMs: TIMEOUT_MS, sweep: true }));
      if (fault) return fault;
    }
    return null;
  } catch (error) {
    if (isSystemError(error) || error instanceof Deno.errors.NotFound) return `cannot start ${argv[0]}`;
    throw error;
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}
