import { localDate } from "../../core/base/time.ts";
import { FEWEST_PROMPTS, measureImpact, type Side } from "../../core/mine/reports/impact.ts";
import { scanTranscripts } from "../../core/mine/scan/scan.ts";
import { catalogFrom } from "../../core/rules/catalog.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn, warnDamage } from "../output.ts";
import { printTable } from "../table.ts";

/** A percentage of a handful would be read as a result. */
function shown({ prompts, candidates }: Side): string {
  const share = prompts < FEWEST_PROMPTS ? "" : ` (${Math.round(100 * candidates / prompts)}%)`;
  return `${candidates} of ${prompts}${share}`;
}

export default defineCommand({
  details: `Per project, never pooled. Under ${FEWEST_PROMPTS} prompts on either side there is no conclusion.`,
  flags: { json: JSON_FLAG },
  example: "trimwrit mine impact",
  run({ flags, root }): void {
    const { rules, ledgers } = catalogFrom(root);
    const damage = ledgers.flatMap((ledger) => ledger.damage);
    const { tallies, unreadable } = scanTranscripts({ write: false, damage });
    warnDamage(damage);
    for (const reason of unreadable) warn(`a transcript was left out: ${reason}`);
    const windows = measureImpact(rules, tallies);
    if (flags.json) return printJson<"mine impact">({ fewest_prompts: FEWEST_PROMPTS, windows });
    if (windows.length === 0) return print("no conclusion: no rule has come into force in a project with prompts.");
    printTable(
      ["project", "from", "before", "after", "verdict", "rules"].map((title, index) => ({ title, gap: index && 2 })),
      windows.map((
        { project_name, at, before, after, verdict, rules },
      ) => [project_name, localDate(new Date(at)), shown(before), shown(after), verdict, rules.join(" ")]),
    );
    print(`Prompts that look like corrections, of all prompts. A conclusion needs ${FEWEST_PROMPTS} a side.`);
    print("The work and the model change too: only trimwrit run shows what a rule causes.", "dim");
  },
});
