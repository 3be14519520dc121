import { Refusal } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { appendRows } from "../ledger/append.ts";
import type { NewRow } from "../ledger/rows.ts";
import { checkWritable, readExact } from "../../base/store/files.ts";
import { newUid } from "../../base/store/jsonl.ts";
import { realPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { type Block, blockSource, fileLines, removeBlocks } from "../files/blocks.ts";
import { type Edit, editOf, openRuleFile, type Placed, type RuleFile, saveEdit } from "../files/rule_files.ts";
import { type Ground, type Named, requestFor, requireMayGo } from "./may_go.ts";
import { triggeredId } from "../files/on_demand.ts";
import { placeOf } from "./place.ts";
import { undoOf } from "./replay.ts";
import { requireSound } from "../ledger/rule.ts";
import { withLedger } from "../ledger/ledger.ts";

export interface Removal {
  placed: Placed;
  ground: Ground;
  named?: Named;
  reason: string;
  /** The measurements behind the reason. */
  numbers?: object;
}

function leadSource(exactText: string, { unit }: Block): string | undefined {
  return unit?.lead ? fileLines(exactText).lines.slice(unit.lead.line - 1, unit.lead.first - 1).join("") : undefined;
}

/** Cuts from the bottom up, which keeps the line numbers of the blocks still to go. */
function cutFile(removals: readonly Removal[]): { edit: Edit; rows: NewRow[] } {
  const { file } = removals[0]!.placed;
  const distinct = new Map(removals.map((removal) => [removal.placed.block.line, removal]));
  const rows: NewRow[] = [];
  const cut: Block[] = [];
  let text = file.text;
  for (const [, { placed: { block, rule }, reason, numbers }] of [...distinct].sort(([a], [b]) => b - a)) {
    cut.push(block);
    // Always from the whole file, so that the last step leaves the very text that was measured and shown.
    const after = removeBlocks(file.text, cut);
    rows.push({
      kind: "removal",
      uid: newUid(),
      rule: rule.id,
      ref: rule.uid,
      reason: oneLine(reason),
      numbers,
      target: file.name,
      place: placeOf(file.path, text, block),
      text: blockSource(file.text, block),
      lead: leadSource(file.text, block),
      undo: undoOf(text, after),
    });
    text = after;
  }
  return { edit: editOf(file, text), rows };
}

function checkUnchanged(file: RuleFile): void {
  if (readExact(file.path) !== file.text) {
    throw new Refusal(`${file.name} changed since it was read. Nothing was removed. Run the command again.`);
  }
  checkWritable(file.path);
}

/** A retrieved rule is in no file but the ledger, and a line there ends it. */
function isFiled(root: Root, { placed }: Removal): boolean {
  return placed.file.path !== root.ledger;
}

/** The removals by file, each deferred rule's trigger line among them. */
function byFile(root: Root, removals: readonly Removal[]): Removal[][] {
  const triggers = removals.flatMap((removal) => {
    const { rule } = removal.placed;
    requireSound(rule);
    const target = rule.details.trigger_in;
    if (!target) return [];
    const file = openRuleFile(root, target);
    return file.blocks.filter((block) => triggeredId(block) === rule.id)
      .map((block) => ({ ...removal, placed: { file, block, rule } }));
  });
  // Trigger lines go first, so that a crash leaves none that points at nothing.
  const filed = [...triggers, ...removals.filter((removal) => isFiled(root, removal))];
  return [...Map.groupBy(filed, ({ placed }) => realPath(placed.file.path)).values()];
}

/** What `removeRules` would do to each file. */
export function removalEdits(root: Root, removals: readonly Removal[]): Edit[] {
  return byFile(root, removals).map((group) => {
    const { file } = group[0]!.placed;
    return editOf(file, removeBlocks(file.text, group.map(({ placed }) => placed.block)));
  });
}

/** Takes rules out of their files and records each with its text. Removes nothing if one may not go, or a file changed or is read-only. */
export function removeRules(root: Root, removals: readonly Removal[]): void {
  if (removals.length === 0) return;
  withLedger(root, (ledger) => {
    const groups = byFile(root, removals);
    new Set(groups.flat().map(({ placed }) => placed.file)).forEach(checkUnchanged);
    for (const { placed, ground, named } of removals) requireMayGo(ledger, { ...requestFor(placed, ground), named });
    for (const { placed: { rule }, reason, numbers } of removals.filter((removal) => !isFiled(root, removal))) {
      const { id, uid, status } = rule;
      appendRows(root, [{ kind: "removal", rule: id, ref: uid, reason: oneLine(reason), numbers, was: status }]);
    }
    for (const { edit, rows } of groups.map(cutFile)) {
      // The ledger first: after a crash between the two, the text is in both places and not in neither.
      saveEdit(root, edit, () => appendRows(root, rows));
    }
  });
}
