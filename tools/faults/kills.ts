// SIGKILL inside a write: the sandbox is watched, and the signal goes out at a seeded one of the command's file changes.
import { Dice } from "../bench/transcripts/dice.ts";
import type { Sandbox } from "../testing/sandbox.ts";
import { isSame, reset, snapshot } from "./snapshot.ts";
import type { Call, Outcome } from "./world.ts";
import { aftermath, type Write } from "./writes.ts";

/** A command may end before the signal arrives. Such a try does not count, and so many are allowed for each kill. */
const TRIES_A_KILL = 6;

/** Kills the command at its `nth` change to a file other than a lock. */
async function killAt(box: Sandbox, { args, stdin }: Call, nth: number): Promise<{ killed: boolean; changes: number }> {
  const watcher = Deno.watchFs([box.dir, box.home]);
  const child = new Deno.Command(box.program[0]!, {
    args: [...box.program.slice(1), ...args],
    cwd: box.dir,
    env: box.env,
    clearEnv: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  let [changes, running] = [0, true];
  const watching = (async (): Promise<void> => {
    for await (const { kind, paths } of watcher) {
      if (kind === "access" || paths.every((path) => path.endsWith(".lock"))) continue;
      if (++changes === nth && running) child.kill("SIGKILL");
    }
  })();
  await new Blob([stdin ?? ""]).stream().pipeTo(child.stdin);
  const { signal } = await child.status;
  running = false;
  watcher.close();
  await watching;
  return { killed: signal === "SIGKILL", changes };
}

/** Kills one kind of write until `wanted` signals have found the command still running. */
export async function kills(box: Sandbox, write: Write, wanted: number, seed: number): Promise<Outcome> {
  reset(box, write.before);
  const { changes } = await killAt(box, write.call, Infinity);
  const dice = new Dice(seed, 0);
  const problems: string[] = [];
  let [sent, landed, partial] = [0, 0, 0];
  while (landed < wanted && sent < wanted * TRIES_A_KILL) {
    const nth = dice.int(1, changes);
    reset(box, write.before);
    sent++;
    if (!(await killAt(box, write.call, nth)).killed) continue;
    landed++;
    if (!isSame(snapshot(box), write.finished)) partial++;
    problems.push(...(await aftermath(box, write)).map((problem) => `killed at change ${nth}: ${problem}`));
  }
  if (landed < wanted) problems.push(`only ${landed} of ${sent} kills found the command running`);
  return { summary: `${sent} tries, ${landed} killed mid-command, ${partial} before the last write`, problems };
}
