import { isFixable } from "../base/errors.ts";
import { isActive, requireSound, type Rule } from "./ledger/rule.ts";
import { type Block, recordedBlock } from "./files/blocks.ts";
import { type Catalog, type Listed, reaches } from "./catalog.ts";
import { triggerText } from "./files/on_demand.ts";
import { isBlockOf, openRuleFile, type RuleFile } from "./files/rule_files.ts";
import { redact } from "../base/redact.ts";
import { currentCues } from "./cues.ts";
import { usableCues } from "../cases/draft/cues.ts";
import { fileOf } from "./delivery.ts";

/** A rule as it is shown. These keys are those of `--json`. */
export interface Entry extends Pick<Rule, "uid" | "text" | "scope" | "delivery" | "status" | "origin" | "tag"> {
  rule: string;
  store: Listed["store"];
  /** The name of a private rule's project. */
  project: string | null;
  trigger: string | null;
  why: string | null;
  cases: string[];
  target: string | null;
  at: string;
}

type Opened = Map<string, { file: RuleFile; blocks: Map<string, Block[]> }>;

/** The words as they stand in the file, which may have been edited, else as recorded. */
export function currentText({ rule, ledger: { root } }: Listed, opened: Opened = new Map()): string | null {
  const target = fileOf(rule);
  if (target === null || !isActive(rule) || rule.origin === "adopted") return rule.text;
  const key = `${root.dir}\n${target}`;
  try {
    if (!opened.has(key)) {
      const file = openRuleFile(root, target);
      opened.set(key, { file, blocks: Map.groupBy(file.blocks, ({ rule }) => rule) });
    }
  } catch (error) {
    if (isFixable(error)) return rule.text;
    throw error;
  }
  const { file, blocks } = opened.get(key)!;
  const [block, namesake] = blocks.get(rule.id)?.filter((block) => isBlockOf(root, file.path, block, rule)) ?? [];
  return block && !namesake ? recordedBlock(file, block, rule.text).text : rule.text;
}

/** The rules that bear on the project at `dir`. With null, the private rules of every project as well. */
export function listRules({ rules }: Catalog, dir: string | null): Entry[] {
  const opened: Opened = new Map();
  return rules.filter((listed) => dir === null || reaches(listed, dir)).map((listed) => {
    const { uid, scope, delivery, status, origin, tag, cases, target, at } = listed.rule;
    requireSound(listed.rule);
    const { trigger = null, why = null, project_name: project = null } = listed.rule.details;
    const [rule, store, text] = [listed.name, listed.store, currentText(listed, opened)];
    return { rule, uid, store, scope, project, status, delivery, origin, text, trigger, why, tag, cases, target, at };
  });
}

/** The rules in force that have words, global ones first. A learned skill's text only describes it. */
export function inForce(entries: readonly Entry[]): (Entry & { text: string })[] {
  const worded = entries.filter(({ origin, delivery }) => origin !== "learned" || delivery !== "skill");
  const live = worded.flatMap(({ text, ...entry }) => text !== null && isActive(entry) ? [{ ...entry, text }] : []);
  return ["global", "project"].flatMap((wanted) => live.filter(({ scope }) => scope === wanted));
}

/** A Markdown block to paste into a skill or an agent's file. Empty when there is no rule. */
export function constraintsText(entries: readonly (Entry & { text: string })[]): string {
  const items = entries.map(({ text, trigger, delivery }) => {
    const when = delivery === "on-demand" && trigger ? `When ${triggerText(trigger)}: ` : "";
    return `- ${when}${text.replace(/^[-*+] /, "").replace(/\n(?=.)/g, "\n  ")}\n`;
  });
  return items.length === 0 ? "" : `## Constraints\n\n${items.join("")}`;
}

/** One JSON object a line, in the exchange format for rules. It is for sharing, so secrets are taken out. */
export function exportLines(entries: readonly (Entry & { text: string })[], { rules }: Catalog): string {
  const stored = new Map(rules.map(({ store, rule }) => [`${store} ${rule.uid}`, rule.details]));
  return entries.map(({ rule, uid, store, text, trigger, why, tag, scope, delivery }) => {
    const details = stored.get(`${store} ${uid}`)!;
    const ranked = delivery === "on-demand";
    const line = {
      id: rule,
      uid,
      statement: redact(text),
      trigger: redact(trigger === null ? details.when ?? "" : `When ${triggerText(trigger)}.`),
      rationale: redact(why ?? ""),
      tags: tag === null ? [] : [tag],
      cues: usableCues(currentCues(details, text)),
      scope,
      channel: ranked ? "ranked" : "always_on",
      mandatory: !ranked,
    };
    return `${JSON.stringify(line)}\n`;
  }).join("");
}
