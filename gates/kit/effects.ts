import { dirname } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { didYouMean } from "../../core/base/nearest.ts";
import { spawnDetached } from "../../core/base/process/detach.ts";
import { selfCommand } from "../../core/base/process/self.ts";
import { appendText } from "../../core/base/store/files.ts";
import type { Effect, Gate, GateTask } from "./gate.ts";

export async function runTask(gate: Gate, name: string, call: Parameters<GateTask>[0]): Promise<number> {
  const task = gate.tasks && Object.hasOwn(gate.tasks, name) ? gate.tasks[name] : undefined;
  if (task) return await ((await task.load()).default as GateTask)(call) ?? 0;
  const known = Object.entries(gate.tasks ?? {}).flatMap(([name, { summary }]) => summary ? [name] : []);
  const others = known.join(", ") || "none";
  throw new Refusal(`${gate.name} has no task "${name}".${didYouMean(name, known)} It has: ${others}.`);
}

/** Does what a gate asked for. What a task in the hook says is shown to the user. */
export async function perform(gate: Gate, effect: Effect, call: Omit<Parameters<GateTask>[0], "args">): Promise<void> {
  if (effect.kind === "append") {
    Deno.mkdirSync(dirname(effect.path), { recursive: true, mode: 0o700 });
    appendText(effect.path, effect.text);
  } else if (effect.kind === "spawn") await spawnDetached(effect.argv, effect);
  else if (!effect.detached) await runTask(gate, effect.name, { ...call, args: effect.args });
  else {
    const argv = [...selfCommand(), "task", gate.name, effect.name, "--", ...effect.args];
    await spawnDetached(argv, { cwd: call.projectDir });
  }
}
