import { excerpt } from "../../core/base/text.ts";
import { hasGuard, RULE_FIELDS } from "../../core/rules/ledger/rule.ts";
import { listRules, ruleJson } from "../../core/rules/listing.ts";
import { forceOf, guardStatus, obstacleLines } from "../../gates/rule-guard/status.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { openCatalog } from "../rule_changes.ts";
import { printTable } from "../table.ts";
import { channelOf } from "../../core/rules/delivery.ts";
import type { Force } from "../json.ts";

const { status, scope, delivery, origin } = RULE_FIELDS.entries;
const FILTERS = ["store", "scope", "status", "delivery", "origin"] as const;

export default defineCommand({
  details: "Lists this project's rules, the global ones, and the private ones that bear on this project.",
  flags: {
    store: { type: "text", choices: ["project", "global", "private"], help: "Only those kept there" },
    scope: { type: "text", choices: scope.options, help: "Only those of this scope" },
    status: { type: "text", choices: status.options, help: "Only those with this status" },
    delivery: { type: "text", choices: delivery.options, help: "Only those delivered in this way" },
    origin: { type: "text", choices: origin.options, help: "Only those of this origin" },
    tag: { type: "text", help: "Only those with this tag" },
    all: { type: "switch", help: "Also removed rules, and the private rules of other projects" },
    json: JSON_FLAG,
  },
  example: "trimwrit rule list --status proposed",
  async run({ flags, root }): Promise<void> {
    const all = openCatalog(root).rules;
    const guarded = new Set(all.filter((rule) => hasGuard(rule) || channelOf(rule) === "guard").map(({ uid }) => uid));
    const guardState = guarded.size > 0 ? await guardStatus(root.dir) : null;
    const forceFor = (uid: string): Force | null => guardState && guarded.has(uid) ? forceOf(guardState, uid) : null;
    const rules = listRules(all, flags.all ? null : root.dir)
      .map((rule) => ({ ...ruleJson(rule), guard: forceFor(rule.uid) }))
      .filter((entry) =>
        [...FILTERS, "tag" as const].every((key) =>
          flags[key] === undefined || flags[key] === entry[key] ||
          (key === "delivery" && flags[key] === "guard" && entry.guard !== null)
        )
      )
      .filter(({ status }) => status !== "removed" || flags.all || flags.status === "removed");
    const shown = new Set(rules.filter(({ guard }) => guard).map(({ uid }) => uid));
    for (const line of obstacleLines(guardState?.guards.filter(({ uid }) => shown.has(uid)) ?? [])) warn(line);
    if (flags.json) return printJson<"rule list">({ rules });
    if (rules.length === 0) {
      return print(flags.all ? "no rules." : "no rules. --all also lists removed ones and other projects'.");
    }
    printTable(
      ["rule", ...FILTERS, ...shown.size > 0 ? ["guard"] : [], "cases", "text"].map((title) => ({ title })),
      rules.map((entry) => [
        entry.rule,
        ...FILTERS.map((key) =>
          key === "scope" && flags.all && entry.scope === "project" ? entry.project ?? entry.scope : entry[key]
        ),
        ...shown.size > 0 ? [entry.guard ? entry.guard.in_force ? "in force" : "not in force" : ""] : [],
        String(entry.cases.length),
        excerpt(entry.text ?? `(in ${entry.target ?? "a rule file"})`, 60),
      ]),
    );
  },
});
