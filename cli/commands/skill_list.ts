import { sumOf } from "@std/collections/sum-of";
import { count } from "../../core/base/text.ts";
import { installedSkills } from "../../core/deliver/skills/installed.ts";
import { layersAt } from "../../core/deliver/skills/layers.ts";
import { countUsage } from "../../core/mine/reports/usage.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { type Column, printTable } from "../table.ts";

const COLUMNS: Column[] = [
  { title: "skill" },
  { title: "scope" },
  { title: "source" },
  { title: "status" },
  { title: "tokens", align: "right" },
  { title: "uses", align: "right" },
  { title: "last", gap: 2 },
];

export default defineCommand({
  details: "Hand-written and marketplace skills too, the least used first. It changes nothing.",
  flags: {
    archived: { type: "switch", help: "List the archived skills instead" },
    here: { type: "switch", help: "Count uses only in this project's sessions" },
    json: JSON_FLAG,
  },
  example: "trimwrit skill list",
  run({ flags, root }): void {
    const usage = countUsage(flags.here ? root.dir : undefined);
    const { skills, troubles } = installedSkills(layersAt(root.dir), usage, flags.archived);
    for (const { name, reason } of troubles) warn(`${name}: ${reason}`);
    const tokensOf = (some: typeof skills): number => sumOf(some, ({ tokens }) => tokens);
    if (flags.json) {
      return printJson<"skill list">({ skills, tokens: tokensOf(skills), sessions: usage.sessions, troubles });
    }
    if (skills.length === 0) return print(`no skill is ${flags.archived ? "archived" : "installed"}`);
    printTable(
      COLUMNS,
      skills.map(({ name, scope, source, status, tokens, uses, last_used: last }) => {
        return [name, scope, source, status, `${tokens}`, `${uses}`, last?.slice(0, 10) ?? "never"];
      }),
    );
    if (flags.archived) return;
    print(`\n${count(skills.length, "skill")}: about ${count(tokensOf(skills), "token")} in each request.`);
    const idle = tokensOf(skills.filter(({ uses }) => uses === 0));
    print(
      usage.sessions === 0
        ? "There is no transcript, so nothing is known of their use."
        : `About ${idle} of those go to skills with no use in ${count(usage.sessions, "session")}.`,
    );
  },
});
