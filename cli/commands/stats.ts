import { count } from "../../core/base/text.ts";
import { Log } from "../../core/inspect/report/log.ts";
import { type RuleStats, ruleStats, type Stats, type Thresholds } from "../../core/inspect/report/stats.ts";
import { userPath } from "../../core/base/store/paths.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { warnAbout } from "../reports/warnings.ts";
import { printTable } from "../table.ts";
import type { Json, RuleStatsJson } from "../json.ts";

function ruleJson(one: RuleStats): RuleStatsJson {
  const { surface, rule, fires, fail, skip, decided, margins, friction } = one;
  return {
    ...{ surface, rule, fires, fail, skip, decided, fail_rate: one.failRate, margins },
    ...{ median_margin: one.medianMargin, min_margin: one.minMargin, close_calls: one.closeCalls },
    ...{ dead_weight: one.deadWeight, friction },
  };
}

function toJson(stats: Stats, log: Log, limits: Thresholds): Json["stats"] {
  const surfaces = [...Map.groupBy(stats.rules, ({ surface }) => surface)]
    .map(([name, rules]) => [name, rules.reduce((sum, { fires }) => sum + fires, 0)]);
  return {
    total_rows: stats.rows,
    malformed: log.malformed.count,
    surfaces: Object.fromEntries(surfaces),
    thresholds: {
      min_fires: limits.minFires,
      close_margin: limits.closeMargin,
      friction_fires: limits.frictionFires,
      friction_rate: limits.frictionRate,
    },
    rules: stats.rules.map(ruleJson),
    dead_weight: stats.deadWeight.map(ruleJson),
    friction: stats.friction.map(ruleJson),
  };
}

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

function printStats(stats: Stats, log: Log, limits: Thresholds): void {
  print(`${count(stats.rows, "row")} read, ${log.malformed.count} malformed, ${count(stats.rules.length, "rule")}.`);
  if (stats.rules.length === 0) return;
  printClass(
    `DEAD WEIGHT (fires >= ${limits.minFires}, 0 fail, 0 close call within ${limits.closeMargin} of the line)`,
    stats.deadWeight,
    ({ fires, minMargin }) => [`${fires} fires`, `min margin ${minMargin ?? "-"}`],
    "A rule may never fail just because the model reads it. trimwrit run --decide measures it before you delete it.",
  );
  printClass(
    `FRICTION (decided >= ${limits.frictionFires}, fail rate >= ${+(limits.frictionRate * 100).toFixed(3)}%)`,
    stats.friction,
    ({ decided, failRate }) => [`${decided} decided`, `fail rate ${failRate}`],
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
      minFires: flags["min-fires"],
      closeMargin: flags["close-margin"],
      frictionFires: flags["friction-fires"],
      frictionRate: flags["friction-rate"],
    };
    const log = new Log(userPath(Deno.cwd(), file!));
    const stats = ruleStats(log, limits);
    if (flags.json) printJson<"stats">(toJson(stats, log, limits));
    else printStats(stats, log, limits);
    warnAbout(log);
    if (stats.rules.length === 0) warn(`${log.path} holds no evaluation. trimwrit stats --help shows the two shapes.`);
    if (stats.shapeless.count > 0) {
      warn(
        `${log.path}: skipped ${
          count(stats.shapeless.count, "item")
        } of "gates", first on line ${stats.shapeless.first}: ` +
          'each needs a "gate" and a "status".',
      );
    }
    const { count: miscased, first } = stats.miscased;
    if (miscased > 0) {
      warn(
        `${log.path}: ${count(miscased, "evaluation")}, first on line ${first}, counted as a pass: ` +
          "the status must be exactly FAIL or SKIP to count as one.",
      );
    }
  },
});
