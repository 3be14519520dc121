import { messageOf } from "../../core/base/errors.ts";
import { readConfig, TRACE } from "../../gates/kit/config.ts";
import { runTask } from "../../gates/kit/effects.ts";
import { record } from "../../gates/kit/record.ts";
import { findGate } from "../../gates/registry.ts";
import { defineCommand } from "../command.ts";
import { print, warn } from "../output.ts";

export default defineCommand({
  args: ["GATE", "TASK", "[ARG...]"],
  details: "trimwrit gate --list GATE shows a gate's tasks.",
  flags: {},
  example: "trimwrit task worktree-kit report",
  async run({ args: [name, task, ...args], root }): Promise<number> {
    const gate = findGate(name!);
    const files = await readConfig(root.dir, root.dir);
    const { values, faults, withheld } = await files.resolve(gate);
    for (const text of [...files.unreadable ? [files.unreadable] : [], ...faults, ...withheld]) warn(text);
    try {
      return await runTask(gate, task!, { args, config: values, projectDir: root.dir, say: (line) => print(line) });
    } catch (error) {
      // A task with no summary is one that its gate starts, detached, so nobody reads what it prints.
      if (Object.entries(gate.tasks ?? {}).some(([name, { summary }]) => name === task && !summary)) {
        const crash = { gate: gate.name, outcome: "crash", detail: messageOf(error) } as const;
        await record((await files.resolve(TRACE)).values, { health: [crash] });
      }
      throw error;
    }
  },
});
