import { layersAt } from "../../core/deliver/skills/layers.ts";
import { restoreSkill } from "../../core/deliver/skills/retire.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";

export default defineCommand({
  args: ["NAME"],
  details: "It starts a new probation, as it does when you move its folder back by hand.",
  flags: { json: JSON_FLAG },
  example: "trimwrit skill restore run-migrations",
  run({ args: [name = ""], flags, root }): void {
    const { layer: { scope }, folder, uid } = restoreSkill(layersAt(root.dir), name);
    if (flags.json) printJson<"skill restore">({ name, scope, folder, uid });
    else print(`restored ${name} in ${folder}, on a new probation`);
  },
});
