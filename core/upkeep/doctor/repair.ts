// `doctor --fix`: gives the later of two records with one id a new one, in the ledger, its case and its markers.
import { Refusal } from "../../base/errors.ts";
import { validate } from "../../base/validate.ts";
import { listCases } from "../../cases/discover.ts";
import { allRuleFiles } from "../../host/harness/harness.ts";
import { appendRows } from "../../rules/ledger/append.ts";
import { foldRows } from "../../rules/ledger/fold.ts";
import { amendRow, type Correction, type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import { chooseIds, type NewIds, renumberRows, sharedIds } from "../../rules/ledger/renumber.ts";
import { ROW } from "../../rules/ledger/rows.ts";
import type { Rule } from "../../rules/ledger/rule.ts";
import { chomp, fileLines, findBlocks, replaceBlock } from "../../rules/files/blocks.ts";
import { fusedRules } from "../../rules/files/broken_markers.ts";
import { readRuleFiles, type RuleFile, saveEdit } from "../../rules/files/rule_files.ts";
import { formatBlock } from "../../rules/files/markers.ts";
import { readJsonl } from "../../base/store/jsonl.ts";
import { statOf } from "../../base/store/paths.ts";
import { type Root, withRootLock } from "../../base/store/root.ts";
import { foldersOf, moveCase } from "./repair_cases.ts";
import { RepairPlan } from "./repair_plan.ts";
import { renameRule } from "./repair_rules.ts";

function ruleFilesOf({ root, rules }: Ledger): RuleFile[] {
  const recorded = rules.flatMap(({ target, details }) => [target ?? [], details.trigger_in ?? []].flat());
  const files = readRuleFiles(root, [...new Set([...recorded, ...allRuleFiles(root.dir)])]);
  const conflicted = files.find(({ text }) => /^<{7} /m.test(text));
  if (conflicted) throw new Refusal(`${conflicted.name} has a merge conflict. Keep both sides, then run this again.`);
  return files;
}

/** Two added blocks with the same marker differ only inside, so keeping both sides of their conflict makes them one. */
function unfuse(plan: RepairPlan, ledger: Ledger, file: RuleFile): RuleFile {
  let { text } = file;
  for (const block of file.blocks.toReversed()) {
    const marker = chomp(fileLines(file.text).lines[block.line - 1]!);
    const blocks = fusedRules(ledger, block)
      .map((rule) => formatBlock(file.path, block, rule.text!).replace(/^.*/, () => marker));
    if (blocks.length > 0) text = replaceBlock(text, block, blocks.join("\n\n"));
  }
  if (text !== file.text) plan.edit(file.path, () => text);
  return { ...file, text, blocks: findBlocks(file.path, text) };
}

/** Plans the moves of the cases. Returns what an item of a rule's case list becomes. */
function moveCases(plan: RepairPlan, ledger: Ledger, ids: NewIds): (rule: Rule, item: string) => string {
  const cases = listCases(ledger.root);
  const names = new Map<string, string>();
  // The same words on two branches made one folder, which stays where it is and serves both.
  const hasTwin = ({ id, text }: Correction): boolean =>
    ledger.corrections.some((one) =>
      one.id === id && one.case === id && one.text === text && !ids.corrections.has(one)
    );
  const cased = [...ids.corrections].filter(([correction]) =>
    correction.case === correction.id && !hasTwin(correction)
  );
  for (const [correction, id] of cased) {
    for (const folder of foldersOf(correction, ledger.corrections, cases)) {
      names.set(folder.name, moveCase(plan, folder, correction.id, id));
    }
    plan.rows.push(amendRow({ ...correction, id }, "case", id));
  }
  return (rule, item) => {
    const moved = cased.filter(([{ id }]) => id === item);
    if (moved.length === 0) return names.get(item) ?? item;
    const holders = ledger.corrections.filter((one) => one.id === item && one.case === item);
    const meant = holders.length === 1 ? holders[0] : holders.find(({ uid }) => rule.corrections.includes(uid));
    const others = moved.map(([, id]) => id).join(" or ");
    if (!meant) plan.doubts.add(`a rule (${rule.uid}) cites case ${item}, and may mean ${others}. Check its marker.`);
    return meant && ids.corrections.get(meant) || item;
  };
}

/** Files are changed only if the ledger will then agree with them. */
function checkOutcome(ledger: Ledger, { rows, moves }: RepairPlan): void {
  const added = rows.map((row) => validate(ROW, row, "a renumbering"));
  const left = sharedIds({ ...ledger, ...foldRows([...readJsonl(ledger.root.ledger, ROW, () => {}), ...added]) });
  if (left.length > 0) throw new Refusal(`${left.join(", ")} cannot be renumbered. Use uids: trimwrit show has them.`);
  const blocked = moves.find(({ to }) => statOf(to));
  if (blocked) throw new Refusal(`${blocked.to} is in the way. Move it, then run this again.`);
}

/** What `repair` would do. It changes nothing, and refuses when a case or a block may belong to either record. */
export function planRepair(root: Root): RepairPlan {
  const [ledger, plan] = [readLedger(root), new RepairPlan(root)];
  if (sharedIds(ledger).length === 0) return plan;
  const files = ruleFilesOf(ledger).map((file) => unfuse(plan, ledger, file));
  const ids = chooseIds(ledger, listCases(root).map(({ name }) => name));
  for (const [{ uid, id }, to] of ids.corrections) plan.renumbered.push({ kind: "correction", uid, from: id, to });
  for (const [{ uid, id }, to] of ids.rules) plan.renumbered.push({ kind: "rule", uid, from: id, to });
  plan.rows.push(...renumberRows(ledger, ids));
  const cited = moveCases(plan, ledger, ids);
  for (const rule of ledger.rules) {
    const recite = (item: string): string => cited(rule, item);
    if (!ids.rules.has(rule) && rule.cases.every((item) => recite(item) === item)) continue;
    renameRule(plan, ledger, files, { rule, id: ids.rules.get(rule) ?? rule.id, recite });
  }
  checkOutcome(ledger, plan);
  return plan;
}

/** Renumbers, and returns what it did. With no shared id it writes nothing, not even a lock. */
export function repair(root: Root): RepairPlan {
  if (sharedIds(readLedger(root)).length === 0) return new RepairPlan(root);
  return withRootLock(root, () => {
    const plan = planRepair(root);
    for (const edit of plan.edits) saveEdit(root, edit);
    for (const { from, to } of plan.moves) Deno.renameSync(from, to);
    appendRows(root, plan.rows);
    return plan;
  });
}
