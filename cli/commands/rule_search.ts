import { excerpt } from "../../core/base/text.ts";
import { searchRules } from "../../core/deliver/retrieval/ranked.ts";
import { openRules } from "../../core/deliver/retrieval/rules.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { printTable } from "../table.ts";

export default defineCommand({
  args: ["QUERY..."],
  details: "Ranks the on-demand rules as the context gate does for a prompt. It gives none when no rule fits well.",
  flags: {
    limit: { type: "integer", default: 5, min: 1, max: 1000, help: "The most rules to list" },
    "no-abstain": { type: "switch", help: "Rank the rules even when none fits well" },
    json: JSON_FLAG,
  },
  example: 'trimwrit rule search "add a column to the orders table"',
  async run({ args, flags, root }): Promise<void> {
    const rules = await openRules(root.dir);
    for (const problem of rules.problems) warn(problem);
    const abstain = !flags["no-abstain"];
    const hits = await searchRules(rules, args.join(" "), { limit: flags.limit, abstain });
    if (flags.json) {
      return printJson<"rule search">(hits.map(({ id, score }) => ({ id, score: Number(score.toPrecision(4)) })));
    }
    if (hits.length === 0) {
      return print(abstain ? "no rule fits. --no-abstain ranks them anyway." : "no on-demand rule has these words.");
    }
    printTable(
      ["rule", "score", "text"].map((title) => ({ title })),
      hits.map(({ id, score, text, provisional }) => [
        provisional ? `${id} (provisional)` : id,
        score.toFixed(2),
        excerpt(text, 90),
      ]),
    );
  },
});
