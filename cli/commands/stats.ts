import { count } from "../../core/base/text.ts";
import { Log } from "../../core/inspect/report/log.ts";
import { type RuleStats, ruleStats, type Stats } from "../../core/inspect/report/stats.ts";
import { userPath } from "../../core/base/store/paths.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { printTable } from "../table.ts";

function printClass(title: string, rules: RuleStats[], figures: (one: RuleStats) => string[], advice: string): void {
  print();
  print(title, "bold");
  print("-".repeat(72), "dim");
  if (rules.length === 0) return print("none.");
  printTable(
    [{ width: 32 }, { align: "right", width: 11 }, { gap: 3 }],
    rules.map((one) => [one.surface ? `${one.surface}/${one.rule}` : one.rule, ...figures(one)]),
  );
  print(`\n${advice}`);
}

function printStats(stats: Stats): void {
  const limits = stats.thresholds;
  print(`${count(stats.total_rows, "row")} read, ${stats.malformed} malformed, ${count(stats.rules.length, "rule")}.`);
  if (stats.rules.length === 0) return;
  printClass(
    `DEAD WEIGHT (fires >= ${limits.min_fires}, 0 fail, 0 close call within ${limits.close_margin} of the line)`,
    stats.dead_weight,
    ({ fires, min_margin }) => [`${fires} fires`, `min margin ${min_margin ?? "-"}`],
    "A rule may never fail just because the model reads it. trimwrit run --decide measures it before you delete it.",
  );
  printClass(
    `FRICTION (decided >= ${limits.friction_fires}, fail rate >= ${+(limits.friction_rate * 100).toFixed(3)}%)`,
    stats.friction,
    ({ decided, fail_rate }) => [`${decided} decided`, `fail rate ${fail_rate}`],
    "Read some of these failures: the rule is catching real faults, or it is drawn too wide.",
  );
}

export default defineCommand({
  args: ["FILE"],
  details: 'FILE has one JSON object a line: {"rule", "status", "margin"}, or {"surface", "gates": [{"gate", ' +
    '"status", "margin"}]}. It deletes nothing and calls no model.',
  flags: {
    "min-fires": { type: "integer", value: "N", default: 15, min: 0, help: "The fewest fires of dead weight" },
    "close-margin": { type: "number", value: "X", default: 2, help: "A margin up to this is a close call" },
    "friction-fires": { type: "integer", value: "N", default: 8, min: 0, help: "The fewest decided fires of friction" },
    "friction-rate": { type: "number", value: "X", default: 0.25, min: 0, max: 1, help: "The fail rate of friction" },
    json: JSON_FLAG,
  },
  example: "trimwrit stats evaluations.jsonl --min-fires 50",
  run({ args: [file], flags }): void {
    const limits = {
      min_fires: flags["min-fires"],
      close_margin: flags["close-margin"],
      friction_fires: flags["friction-fires"],
      friction_rate: flags["friction-rate"],
    };
    const log = new Log(userPath(Deno.cwd(), file!));
    const stats = ruleStats(log, limits);
    if (flags.json) printJson<"stats">(stats);
    else printStats(stats);
    log.warnings.forEach(warn);
    if (stats.rules.length === 0) warn(`${log.path} holds no evaluation. trimwrit stats --help shows the two shapes.`);
  },
});
