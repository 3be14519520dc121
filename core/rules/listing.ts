import { getOrMake } from "../base/memo.ts";
import { isActive, requireSound } from "./ledger/rule.ts";
import { type ListedRule, reaches } from "./catalog.ts";
import { triggerText } from "./files/on_demand.ts";
import { type BlockFinder, blockFinder, openRuleFile } from "./files/rule_files.ts";
import { redact } from "../base/redact.ts";
import { currentCues } from "./cues.ts";
import { usableCues } from "../cases/draft/cues.ts";
import { channelOf, fileOf } from "./delivery.ts";
import { unlessFixable } from "../base/errors.ts";

/** A rule as `--json` gives it. */
export interface RuleJson extends
  Pick<
    ListedRule,
    "uid" | "store" | "scope" | "status" | "delivery" | "origin" | "text" | "tag" | "cases" | "target" | "at"
  > {
  rule: string;
  /** The name of a private rule's project. */
  project: string | null;
  trigger: string | null;
  why: string | null;
}

export function ruleJson(listed: ListedRule): RuleJson {
  const { name: rule, uid, store, scope, status, delivery, origin, text, tag, cases, target, at } = listed;
  const { trigger = null, why = null, project_name: project = null } = listed.details;
  return { rule, uid, store, scope, project, status, delivery, origin, text, trigger, why, tag, cases, target, at };
}

export type Opened = Map<string, BlockFinder | null>;

/** The words as they stand in the file, which may have been edited, else as recorded. */
export function currentText(rule: ListedRule, opened: Opened = new Map()): string | null {
  const { root } = rule;
  const target = fileOf(rule);
  if (target === null || !isActive(rule) || rule.origin === "adopted") return rule.text;
  const open = (): BlockFinder => blockFinder(root, [openRuleFile(root, target)]);
  const find = getOrMake(opened, `${root.dir}\n${target}`, () => unlessFixable(open, () => null));
  const [placed, namesake] = find?.(rule) ?? [];
  return placed && !namesake ? placed.block.text : rule.text;
}

/** Those that bear on the project at `dir`, or with null on any project, each with its `currentText`. */
export function listRules(rules: readonly ListedRule[], dir: string | null): ListedRule[] {
  const opened: Opened = new Map();
  return rules.filter((rule) => dir === null || reaches(rule, dir)).map((rule) => {
    requireSound(rule);
    return { ...rule, text: currentText(rule, opened) };
  });
}

type Worded = ListedRule & { text: string };

/** Of those, the ones in force that have words, global ones first. A learned skill's text only describes it. */
export function inForce(rules: readonly ListedRule[], dir: string): Worded[] {
  const live = listRules(rules, dir)
    .filter((rule): rule is Worded => rule.text !== null && isActive(rule) && channelOf(rule) !== "learned-skill");
  return ["global", "project"].flatMap((wanted) => live.filter(({ scope }) => scope === wanted));
}

/** A Markdown block to paste into a skill or an agent's file. */
export function constraintsText(rules: readonly Worded[]): string {
  const items = rules.map(({ text, delivery, details: { trigger } }) => {
    const when = delivery === "on-demand" && trigger ? `When ${triggerText(trigger)}: ` : "";
    return `- ${when}${text.replace(/^[-*+] /, "").replace(/\n(?=.)/g, "\n  ")}\n`;
  });
  return `## Constraints\n\n${items.join("")}`;
}

/** One JSON object a line, in the exchange format for rules. It is for sharing, so secrets are taken out. */
export function exportLines(rules: readonly Worded[]): string {
  return rules.map(({ name, uid, text, details, tag, scope, delivery }) => {
    const { trigger = null, when, why, paths, modes, phases } = details;
    const onDemand = delivery === "on-demand";
    const line = {
      id: name,
      uid,
      statement: redact(text),
      trigger: redact(trigger === null ? when ?? "" : `When ${triggerText(trigger)}.`),
      rationale: redact(why ?? ""),
      tags: tag === null ? [] : [tag],
      cues: usableCues(currentCues(details, text)),
      scope,
      channel: !onDemand ? "always_on" : modes?.length || phases?.length ? "routed" : "ranked",
      mandatory: !onDemand,
      ...Object.fromEntries(Object.entries({ paths, modes, phases }).filter(([, list]) => list?.length)),
    };
    return `${JSON.stringify(line)}\n`;
  }).join("");
}
