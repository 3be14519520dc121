import { Refusal } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { appendRows } from "../ledger/append.ts";
import { readLedger } from "../ledger/ledger.ts";
import type { NewRow } from "../ledger/rows.ts";
import { checkWritable, readExact } from "../../base/store/files.ts";
import { newUid } from "../../base/store/jsonl.ts";
import { realPath } from "../../base/store/paths.ts";
import { type Root, withRootLock } from "../../base/store/root.ts";
import { type Block, blockSource, fileLines, removeBlocks } from "../files/blocks.ts";
import { type Edit, editOf, openRuleFile, type Placed, saveEdit } from "../files/rule_files.ts";
import { type Ground, type Named, requestFor, requireMayGo } from "./may_go.ts";
import { triggeredId } from "../files/on_demand.ts";
import { placeOf } from "./place.ts";
import { undoOf } from "./replay.ts";
import { requireSound } from "../ledger/rule.ts";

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
    const uid = newUid();
    const words = {
      text: blockSource(file.text, block),
      lead: leadSource(file.text, block),
      undo: undoOf(text, after),
    };
    rows.push({
      kind: "removal",
      uid,
      rule: rule.id,
      ref: rule.uid,
      reason: oneLine(reason),
      numbers,
      target: file.name,
      place: placeOf(file.path, text, block),
      ...words,
    });
    text = after;
  }
  return { edit: editOf(file, text), rows };
}

function checkUnchanged(root: Root, removals: readonly Removal[]): void {
  const remedy = "Nothing was removed. Run the command again.";
  for (const file of new Set(removals.filter((removal) => isFiled(root, removal)).map(({ placed }) => placed.file))) {
    if (readExact(file.path) !== file.text) throw new Refusal(`${file.name} changed since it was read. ${remedy}`);
    checkWritable(file.path);
  }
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
  return [
    ...Map.groupBy([
      ...triggers,
      ...removals.filter((removal) => isFiled(root, removal)),
    ], ({ placed }) => realPath(placed.file.path)).values(),
  ];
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
  withRootLock(root, () => {
    const groups = byFile(root, removals);
    const unfiled = removals.filter((removal) => !isFiled(root, removal));
    checkUnchanged(root, [...groups.flat(), ...unfiled]);
    const ledger = readLedger(root);
    for (const { placed, ground, named } of removals) requireMayGo(ledger, { ...requestFor(placed, ground), named });
    for (const { placed: { rule }, reason, numbers } of unfiled) {
      appendRows(root, [{
        kind: "removal",
        rule: rule.id,
        ref: rule.uid,
        reason: oneLine(reason),
        numbers,
        was: rule.status,
      }]);
    }
    for (const { edit, rows } of groups.map((group) => cutFile(group))) {
      // The ledger first: after a crash between the two, the text is in both places and not in neither.
      saveEdit(root, edit, () => appendRows(root, rows));
    }
  });
}
