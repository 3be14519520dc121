import { count, excerpt } from "../../core/base/text.ts";
import { localDate } from "../../core/base/time.ts";
import type { State } from "../../core/inspect/rot/next_step.ts";
import { DEFAULT_DAYS, rotReport, type RuleRot } from "../../core/inspect/rot/rot.ts";
import type { Damage } from "../../core/base/store/jsonl.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { print, printJson, warn, warnDamage } from "../output.ts";
import { ruleRefusals } from "../refusals.ts";

const TITLES: Record<State, string> = {
  shipped: "Broken, and shipped",
  caught: "Broken, and caught by a gate",
  quiet: "Gone quiet",
  new: "Too new to call quiet",
  unobserved: "Nothing to judge by",
};

function printRule({ rule, text, state, breaches, graders, turns, examples, next }: RuleRot): void {
  print(`  ${rule}  ${excerpt(text, 100)}`);
  if (state === "quiet") {
    print(`    no breach seen in ${count(turns, "turn")}${graders ? "" : ", with no grader that could find one"}`);
  } else {
    const counts = Object.entries(breaches).filter(([, times]) => times > 0);
    print(`    ${counts.map(([source, times]) => `${source} ${count(times, "time")}`).join(", ")}`);
    for (const { at, session, detail } of examples) {
      print(`    ${localDate(new Date(at))}  session ${session.slice(0, 8)}  ${excerpt(detail, 80)}`, "dim");
    }
  }
  print(`    next: ${next}`, "yellow");
}

export default defineCommand({
  details: "Reads the refusal log and your repeated corrections, and applies each rule's forbidding graders to your " +
    "sessions. It calls no model and changes nothing. Exits with 1 when a breach shipped in the period.",
  flags: {
    days: { type: "integer", value: "N", default: DEFAULT_DAYS, min: 1, max: 36500, help: "The period to judge by" },
    json: JSON_FLAG,
  },
  example: "trimwrit rule rot --days 14",
  async run({ flags: { days, json }, root }): Promise<number> {
    const damaged: Damage[] = [];
    const refusals = await ruleRefusals(root, (line) => damaged.push(line));
    const { damage, ...report } = await rotReport(root, { refusals, days });
    warnDamage([...damaged, ...damage]);
    for (const fault of report.faults) warn(fault);
    if (json) printJson<"rule rot">(report);
    else {
      print(`${count(report.rules.length, "rule")} in force, judged by the last ${count(days, "day")}`);
      for (const [state, rules] of Map.groupBy(report.rules, ({ state }) => state)) {
        print(`\n${TITLES[state]}`, "bold");
        if (rules[0]!.next === null) print(`  ${rules.map(({ rule }) => rule).join(", ")}`);
        else rules.forEach(printRule);
      }
    }
    return report.rules.some(({ state }) => state === "shipped") ? EXIT.finding : EXIT.done;
  },
});
