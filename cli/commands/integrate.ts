import { localDate } from "../../core/base/time.ts";
import { mainRuleFile } from "../../core/host/harness/harness.ts";
import { sharedRuleFile } from "../../core/host/harness/views.ts";
import { userPath } from "../../core/base/store/paths.ts";
import { findCorrection, readLedger } from "../../core/rules/ledger/ledger.ts";
import { ROUTES } from "../../core/rules/ledger/promotion.ts";
import { integrateWithinBudget } from "../../core/rules/lint/growth.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { printDiff } from "../diff.ts";
import { note, print, printJson, warn, warnDamage } from "../output.ts";
import { reportOverBudget, warnOfUnseen } from "../rule_changes.ts";

export default defineCommand({
  args: ["ID"],
  details:
    "Run it again to reword a rule, which keeps its cases and incident. It writes nothing, and exits 1, when the correction has not earned one, " +
    "or 3, when the rule would break a limit of .trimwrit/budget.json.",
  flags: {
    rule: { type: "text", required: true, help: "The words of the rule" },
    target: { type: "text", value: "FILE", help: "The rule file (default: the one that your agents load)" },
    case: { type: "text", value: "CASES", help: "The cases that it cites, joined by + (default: the correction's)" },
    "rule-id": { type: "text", value: "ID", help: "The rule's id (default: R and the correction's)" },
    incident: { type: "text", help: "What went wrong (default: the correction's consequence, else its words)" },
    date: { type: "text", value: "YYYY-MM-DD", help: "The date in the marker (default: today)" },
    route: { type: "text", choices: ROUTES, default: "counter", help: "How the rule was earned" },
    json: JSON_FLAG,
  },
  example: 'trimwrit integrate 0007 --rule "Never use emoji in release notes."',
  run({ args: [correction = ""], flags, root }): number {
    const ledger = readLedger(root);
    warnDamage(ledger.damage);
    // New words go where the old ones are.
    const main = mainRuleFile(root.dir);
    const known = flags["rule-id"] ?? findCorrection(ledger, correction).rule;
    const stays = ledger.rules.some(({ id, target }) => id === known && target === main);
    const target = flags.target ?? (stays ? main : sharedRuleFile(root.dir));
    const { rule: text, route, incident, date = localDate() } = flags;
    const request = { correction, text, target, route, incident, date, cases: flags.case, ruleId: flags["rule-id"] };
    const result = integrateWithinBudget(root, request);
    if ("overBudget" in result) return reportOverBudget(result.overBudget, flags.json);
    if ("unearned" in result) {
      note(`not promoted, and nothing was written: ${result.unearned}`);
      if (flags.json) printJson<"integrate">({ action: "none", why: result.unearned });
      return EXIT.finding;
    }
    const { id, uid, cases, leftIn, overwrote } = result;
    const action = result.replaced ? "replaced" : "added";
    if (result.redacted) note("A secret in the incident was stored as [redacted].");
    warnOfUnseen(root, [userPath(root.dir, result.target)]);
    if (leftIn) warn(`${id} is also still in ${leftIn}. Delete it there if you meant to move it.`);
    if (overwrote) warn(`the words that ${id} had were not the recorded ones. The ledger keeps the old block.`);
    if (flags.json) {
      printJson<"integrate">({ action, rule: id, uid, target: result.target, cases, route: result.route });
    } else {
      print(`${action} ${id} in ${result.target} (case ${cases.join("+")})`);
      if (result.route) print(`promoted by the ${result.route} route`);
      if (overwrote) printDiff(overwrote);
    }
    return EXIT.done;
  },
});
