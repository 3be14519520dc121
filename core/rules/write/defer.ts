import { Refusal } from "../../base/errors.ts";
import { safetyWords } from "../remove/safety.ts";
import { appendRows } from "../ledger/append.ts";
import { type Ledger, ruleRow } from "../ledger/ledger.ts";
import { isActive, requireNotRemoved, requireSound, type Rule, type RuleFields } from "../ledger/rule.ts";
import { displayPath, homeDir, isInside } from "../../base/store/paths.ts";
import { isPrivateFile } from "../../base/store/private.ts";
import type { Root } from "../../base/store/root.ts";
import { type Block, blockSource, chomp, fileLines, replaceBlock, replaceExactly } from "../files/blocks.ts";
import { type ListedRule, requireOutOfFile, wasImportedFromRuleFile, withRule } from "../catalog.ts";
import { type Edit, editOf, openRuleFile, type RuleFile, saveEdit } from "../files/rule_files.ts";
import { locate } from "../units/units.ts";
import { isMarkdown } from "../files/markers.ts";
import { requestFor, requireMayGo } from "../remove/may_go.ts";
import { isGlobalRoot, onDemandPath, triggerBlock, triggeredId, triggerLine, triggerText } from "../files/on_demand.ts";
import { checkWritable } from "../../base/store/files.ts";
import { fileOf } from "../delivery.ts";

const MAX_TRIGGER = 300;

/** The edits are in the order of writing, in which a crash leaves the words in two places and never in none. */
interface Move {
  edits: Edit[];
  set: Partial<RuleFields>;
}

function checkedTrigger(typed: string): string {
  const trigger = triggerText(typed);
  if (trigger === "") {
    throw new Refusal('--trigger is empty. Say when the rule applies, such as "editing a migration".');
  }
  if (trigger.length > MAX_TRIGGER) throw new Refusal(`--trigger is over ${MAX_TRIGGER} characters. Shorten it.`);
  if (!/<!--|-->|trimwrit:|(?:^|\s)@/.test(trigger)) return trigger;
  throw new Refusal("--trigger holds a comment, a marker or an @import. Reword it, or put an @name in backticks.");
}

/** A global rule is read from every project, so its path cannot be a relative one. */
function shownPath(root: Root, { path, name }: RuleFile): string {
  if (!isGlobalRoot(root)) return name;
  return isInside(homeDir(), path) ? `~/${displayPath(homeDir(), path)}` : path;
}

function triggerOf(file: RuleFile, rule: Rule): Block | undefined {
  return file.blocks.find((block) => triggeredId(block) === rule.id);
}

function deferral(ledger: Ledger, rule: Rule, target: string, trigger: string): Move {
  const { root } = ledger;
  const file = openRuleFile(root, target);
  const own = openRuleFile(root, onDemandPath(root, rule.id));
  if (!isMarkdown(file.path)) throw new Refusal(`${file.name} is not Markdown, so it cannot hold a trigger line.`);
  if (!isGlobalRoot(root) && isPrivateFile(root, file.path)) {
    throw new Refusal(`${file.name} is yours alone, and deferring would move its words into a file that is committed.`);
  }
  const source = triggerBlock(rule.id, rule.cases, triggerLine(trigger, shownPath(root, own)));
  const set = { delivery: "on-demand", target: own.name, details: { trigger, trigger_in: file.name } } as const;
  const line = triggerOf(file, rule);
  if (line && own.text !== "") return { edits: [editOf(file, replaceBlock(file.text, line, source))], set };

  const [placed, twin] = locate(ledger, rule, target).filter((placed) => placed.file.path === file.path);
  if (!placed) throw new Refusal(`${rule.id} is not in ${line ? own.name : file.name}. Put it back, or pass --target.`);
  if (twin) throw new Refusal(`${rule.id} is in ${file.name} twice. Delete one copy first.`);
  requireMayGo(ledger, requestFor(placed, "named", "move"));
  const { text, unit } = placed.block;
  // The heading stays behind, and with it what keeps trim from deleting the unit.
  if (unit && safetyWords({ text, headings: unit.headings, rule }) && !safetyWords({ text })) {
    throw new Refusal(`${rule.id} is a safety prohibition only under its heading. Reword it to stand alone first.`);
  }
  const words = blockSource(file.text, placed.block);
  if (own.text !== "" && own.text !== words) throw new Refusal(`${own.name} holds other text. Move it away first.`);
  return { edits: [editOf(own, words), editOf(file, replaceBlock(file.text, placed.block, source))], set };
}

function promotion(ledger: Ledger, rule: Rule, target: string): Move {
  const file = openRuleFile(ledger.root, target);
  const own = openRuleFile(ledger.root, onDemandPath(ledger.root, rule.id));
  const set = { delivery: "always", target: file.name, details: { trigger: null, trigger_in: null } } as const;
  const line = triggerOf(file, rule);
  // The whole file comes back, with whatever has been added to it.
  const words = chomp(fileLines(own.text).lines.join(""));
  if (!line) {
    const isBack = locate(ledger, rule, target).length > 0 && file.text.includes(words);
    if (isBack) return { edits: own.text === "" ? [] : [editOf(own, "")], set };
    throw new Refusal(`${file.name} has no trigger line for ${rule.id}. Name the file that has it with --target.`);
  }
  if (words.trim() === "") throw new Refusal(`${own.name} is missing or empty. Get it back from git first.`);
  return { edits: [editOf(file, replaceExactly(file.text, line, words)), editOf(own, "")], set };
}

function planMove(ledger: Ledger, rule: ListedRule, trigger: string | null, typedTarget?: string): Move {
  const target = isActive(rule) && !wasImportedFromRuleFile(rule)
    ? typedTarget ?? rule.details.trigger_in ?? fileOf(rule)
    : null;
  if (target !== null) {
    return trigger === null ? promotion(ledger, rule, target) : deferral(ledger, rule, target, trigger);
  }
  const delivery = trigger === null ? "always" : "on-demand";
  return {
    edits: [],
    set: { delivery, target: wasImportedFromRuleFile(rule) ? null : rule.target, details: { trigger } },
  };
}

interface Deferral {
  /** When the rule applies. Null makes it always-on again. */
  trigger: string | null;
  /** The file that the client loads, when it is not the recorded one. */
  target?: string;
  /** False only works out the edits. */
  apply: boolean;
}

/** Moves a rule between always-on and on demand, or changes its trigger. After a crash the same call finishes it. */
export function deferRule(listed: ListedRule, request: Deferral): Edit[] {
  const { root, name } = listed;
  const trigger = request.trigger === null ? null : checkedTrigger(request.trigger);
  return withRule(listed, request.apply, (ledger, rule) => {
    requireNotRemoved(rule, name);
    requireSound(rule);
    if (rule.delivery === "skill" || rule.delivery === "guard") {
      throw new Refusal(`${name} is delivered as a ${rule.delivery}, and only a rule in prose can be deferred.`);
    }
    if (trigger === null && rule.delivery === "always") throw new Refusal(`${name} is already always on.`);
    requireOutOfFile(rule, "it would be delivered as before");
    const { edits, set } = planMove(ledger, rule, trigger, request.target);
    for (const { path } of edits) checkWritable(path);
    if (!request.apply) return edits;
    for (const edit of edits) saveEdit(root, edit);
    appendRows(root, [ruleRow(rule, set)]);
    return edits;
  });
}
