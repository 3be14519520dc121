import { Refusal } from "../../core/base/errors.ts";
import { proposeProvisional } from "../../core/deliver/context/propose.ts";
import { projectOf } from "../../core/base/git/project.ts";
import { isActive } from "../../core/rules/ledger/rule.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";

export default defineCommand({
  args: ["TEXT"],
  details: "For the agent. The rule is private and on demand, and the context gate labels it provisional until you " +
    "run trimwrit rule approve. Proposing the same words again changes nothing.",
  flags: {
    when: { type: "text", value: "TEXT", default: "", help: "When it applies, which helps to retrieve it" },
    why: { type: "text", value: "TEXT", default: "", help: "What went wrong without it" },
    path: { type: "texts", value: "GLOB", help: "Also give it when such a file is written" },
    cue: {
      type: "texts",
      value: "TEXT",
      help: "What the user might type when it applies, in other words. Give several",
    },
    json: JSON_FLAG,
  },
  example: 'trimwrit rule propose "Give each migration a down step." --when "writing a database migration"',
  run({ args: [text = ""], flags: { when, why, path, cue, json }, root }): void {
    const rule = proposeProvisional(projectOf(root.dir), { text, when, why, paths: path, cues: cue });
    const { id, uid } = rule;
    if (rule.status === "removed") {
      throw new Refusal(`this was proposed as ${id}, and retired. Only trimwrit rule restore ${id} brings it back.`);
    }
    const provisional = !isActive(rule) && !rule.details.approved_into;
    if (json) printJson<"rule propose">({ rule: id, uid, provisional });
    else if (provisional) print(`${id} is provisional until the user runs: trimwrit rule approve ${id}`);
    else print(`${id} is already approved`);
  },
});
