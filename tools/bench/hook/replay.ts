// The wait over conversations: their events go to whichever installed handlers the client would start.
import { Refusal } from "../../../core/base/errors.ts";
import type { HookEvent } from "../../../core/host/event.ts";
import { type Row, rowsIn } from "../../../core/host/shared/install/hook_table.ts";
import { handles } from "../../../gates/kit/gate.ts";
import { withOwnFiles } from "../../../gates/kit/own_files.ts";
import { findGate } from "../../../gates/registry.ts";
import { Sandbox } from "../../testing/sandbox.ts";
import { launch, product, type Runtime } from "../timing.ts";
import type { Moment } from "./conversations.ts";

/** Worked out from the gates, so that a matcher that is too wide counts against us. A prompt may say "allow once". */
function mustSee(names: readonly string[], event: HookEvent): boolean {
  return event.name === "prompt" || withOwnFiles(names.map(findGate)).some((gate) => handles(gate, event));
}

function isWaitedFor({ event, group, handler }: Row, { hostName, call, cause }: HookEvent): boolean {
  const matcher = new RegExp(`^(?:${group.matcher ?? ".*"})$`);
  return event === hostName && handler.async !== true && matcher.test(call.name || (cause ?? ""));
}

/** The payload, moved into the project `dir`. */
function payloadOf({ event, transcript }: Moment, dir: string, session: string): string {
  const quoted = (path: string): string => JSON.stringify(path).slice(1, -1);
  const moved = event.cwd.length > 1 ? event.hostText().replaceAll(quoted(event.cwd), quoted(dir)) : event.hostText();
  return JSON.stringify({ ...JSON.parse(moved), cwd: dir, session_id: session, transcript_path: transcript });
}

/** Installs the gates in a repository with no remote. Gives the events to see, the processes, and each runtime's ratio. */
export async function replay(
  names: readonly string[],
  moments: readonly Moment[],
  runtimes: readonly Runtime[],
): Promise<{ needed: number; started: number; ratios: number[] }> {
  using box = new Sandbox({ "README.md": "A project.\n" });
  box.program = [await product()];
  await box.git("init", "-q", "-b", "main");
  await box.ok("install", ...names, "--scope", "user");
  const handlers = rowsIn(box.read("~/.claude/settings.json"));
  const ratios: number[] = [];
  for (const [at, runtime] of runtimes.entries()) {
    const env = { ...runtime.empty.env, CLAUDE_PID: "1", CLAUDE_PROJECT_DIR: box.dir };
    await box.ok("work", "mode", "conversation", `session${at}`);
    let [waited, baseline] = [0, 0];
    for (const moment of moments) {
      if (mustSee(names, moment.event)) baseline += (await launch(box, runtime.empty)).ms;
      for (const { handler } of handlers.filter((one) => isWaitedFor(one, moment.event))) {
        const argv = [...runtime.program, ...handler.args as string[]];
        const { ms, stdout } = await launch(box, { argv, env, stdin: payloadOf(moment, box.dir, `session${at}`) });
        if (stdout.includes("went ahead unguarded")) throw new Refusal(`a gate broke down: ${stdout}`);
        waited += ms;
      }
    }
    ratios.push(waited / baseline);
  }
  return {
    needed: moments.filter(({ event }) => mustSee(names, event)).length,
    started: moments.flatMap(({ event }) => handlers.filter((one) => isWaitedFor(one, event))).length,
    ratios,
  };
}
