// A removal is recorded just before its file is replaced. A kill between the two leaves the new text beside the file,
// which is what tells it from a rule that someone has put back by hand.
import { dirname, join } from "@std/path";
import type { Move } from "../ledger/fold.ts";
import { type Ledger, withLedger } from "../ledger/ledger.ts";
import { checkWritable, isTemporary, readExact } from "../../base/store/files.ts";
import { realPath, statOf, userPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { type Edit, openRuleFile } from "../files/rule_files.ts";
import { requestFor, whyItStays } from "./may_go.ts";
import { applyUndo } from "./replay.ts";

/** A removal that the ledger has, and its file does not. */
export interface Interrupted {
  rules: string[];
  edit: Edit;
  /** Holds the edit's new text. */
  temporary: string;
}

/** The rules whose removals, the last of `moves`, lead from `before` to `after`. None when they do not. */
function removedBetween(before: string, after: string, moves: readonly Move[]): string[] {
  const rules = new Set<string>();
  let text: string | null = after;
  for (const { kind, rule, undo } of moves.toReversed()) {
    text = kind === "removal" && undo ? applyUndo(text, undo) : null;
    if (text === null) break;
    rules.add(rule);
    if (text === before) return [...rules];
  }
  return [];
}

function interruptedIn(root: Root, name: string, moves: readonly Move[]): Interrupted[] {
  const path = userPath(root.dir, name);
  if (moves.at(-1)!.kind !== "removal" || !statOf(path)?.isFile) return [];
  const folder = dirname(realPath(path));
  for (const entry of Deno.readDirSync(folder)) {
    if (!entry.isFile || !isTemporary(entry.name)) continue;
    const temporary = join(folder, entry.name);
    // Another kill may have cut one short in the middle of a character, which is no reason to refuse.
    const after = new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(temporary));
    const before = readExact(path)!;
    const rules = removedBetween(before, after, moves);
    if (rules.length > 0) return [{ rules, edit: { path, name, before, after }, temporary }];
  }
  return [];
}

/** The ground was judged when the removal was recorded. A pin may have come since. */
function stillMayGo(ledger: Ledger, { rules, edit }: Interrupted): boolean {
  const file = openRuleFile(ledger.root, edit.name);
  return rules.every((id) => {
    const move = ledger.moves.findLast(({ rule, target }) => rule === id && target === edit.name)!;
    const rule = ledger.rules.find(({ uid }) => uid === move.ref)!;
    if (move.kind !== "removal" || !move.place) return false;
    const { place: { line }, text = "" } = move;
    const end = line + text.trimEnd().split("\n").length - 1;
    const block = { rule: id, cases: [], date: null, incident: null, line, end, text };
    return whyItStays(ledger, requestFor({ file, block, rule }, "named")) === null;
  });
}

export function findInterrupted(ledger: Ledger): Interrupted[] {
  return [...Map.groupBy(ledger.moves, ({ target }) => target)]
    .flatMap(([name, own]) => name === undefined ? [] : interruptedIn(ledger.root, name, own))
    .filter((interrupted) => stillMayGo(ledger, interrupted));
}

/** Makes the edits that interrupted removals have left undone, and returns them. */
export function finishInterrupted(ledger: Ledger): Interrupted[] {
  if (findInterrupted(ledger).length === 0) return [];
  return withLedger(ledger.root, (current) => {
    const found = findInterrupted(current);
    for (const { edit } of found) checkWritable(edit.path);
    for (const { edit, temporary } of found) Deno.renameSync(temporary, realPath(edit.path));
    return found;
  });
}
