import { count } from "../../core/base/text.ts";
import { importSkills } from "../../core/deliver/skills/import.ts";
import { layersAt } from "../../core/deliver/skills/layers.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warn } from "../output.ts";

export default defineCommand({
  details: "The skills that AutoHarness made, in this project and globally, keep their age, counts and history. " +
    "Those of a subfolder move to the project's .claude/skills.",
  flags: {
    "dry-run": { type: "switch", help: "Show what would be taken over, and change nothing" },
    "json": JSON_FLAG,
  },
  example: "trimwrit skill import --dry-run",
  async run({ flags, root }): Promise<number> {
    const applied = !flags["dry-run"];
    const { imported, troubles } = await importSkills(layersAt(root.dir), applied);
    for (const { name, reason } of troubles) warn(`${name} is left alone: ${reason}`);
    if (flags.json) printJson<"skill import">({ applied, imported, troubles });
    else if (imported.length === 0) print("no skill of AutoHarness is left to import");
    else {
      for (const { name, scope, archived, edited, requests, uses, views, moved_from } of imported) {
        const counts = `${count(uses, "use")} and ${count(views, "view")} in ${count(requests, "request")}`;
        const facts = [scope, archived ? "archived" : counts, ...edited ? ["edited by hand"] : []];
        if (moved_from) facts.push(`${applied ? "moved" : "to be moved"} out of ${moved_from}`);
        print(`${applied ? "imported" : "would import"} ${name} (${facts.join(", ")})`);
      }
      if (applied) note("Disable the AutoHarness plugin, or it will go on changing and archiving these skills.");
    }
    return troubles.length > 0 ? EXIT.finding : EXIT.done;
  },
});
