// Writes a plan to the files and the ledger, and takes its changes back.
import { dirname, relative } from "@std/path";
import { isSystemError, Refusal } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { checkWritable, readExact, writeAtomic } from "../../base/store/files.ts";
import { newUid } from "../../base/store/jsonl.ts";
import { isInside, realPath, statOf } from "../../base/store/paths.ts";
import { type Root, withRootLock } from "../../base/store/root.ts";
import { oneLine } from "../../base/text.ts";
import { lineEndOf } from "../../rules/files/blocks.ts";
import { isMarkdown } from "../../rules/files/markers.ts";
import { type Edit, editOf, openRuleFile } from "../../rules/files/rule_files.ts";
import { appendRows } from "../../rules/ledger/append.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import type { NewRow, RowOf } from "../../rules/ledger/rows.ts";
import { stemOf } from "./changes.ts";
import { changeKey, LineHistory, render, toStretches } from "./line_history.ts";
import type { Plan } from "./plan.ts";

type Recorded = RowOf<"change">;

function missingParts(path: string): number {
  return statOf(path) ? 0 : 1 + missingParts(dirname(path));
}

/** Refuses edits of which one could not be made. */
export function checkEdits(edits: readonly Edit[]): void {
  for (const { path, name, before } of edits) {
    if ((readExact(path) ?? "") !== before) {
      throw new Refusal(`${name} changed since it was read. Nothing was changed. Run the command again.`);
    }
    checkWritable(path);
  }
}

/** Makes the plan's changes, or none if a file changed or is read-only. Returns the id of the call. */
export function applyPlan(root: Root, { changes, edits }: Plan): string {
  checkEdits(edits);
  return withRootLock(root, () => {
    checkEdits(edits);
    const call = `T${sha256(newUid()).slice(0, 6)}`;
    const rows: NewRow[] = changes.map(({ id, kind: ground, file: target, evidence, covers }, n) => {
      const reason = oneLine(evidence);
      return { kind: "change", id, call, n, ground, target, reason, covers: covers.map(({ id }) => id) };
    });
    for (const { path, name, lines, before, after } of edits) {
      const ended = [before, after].find((text) => /[\r\n]/.test(text));
      rows.push({
        kind: "edit",
        call,
        target: name,
        created: missingParts(path) || undefined,
        line_end: ended && lineEndOf(ended),
        stretches: toStretches(lines),
      });
    }
    // The ledger first: after a crash, the text is in two places and never in none.
    appendRows(root, rows);
    for (const { path, after } of edits) writeAtomic(path, after);
    return call;
  });
}

/** Every change that was applied, oldest first, and whether it has been taken back. */
function recordedChanges({ trims }: Ledger): (Recorded & { undone: boolean })[] {
  const undone = new Set(
    trims.flatMap((row) => row.kind === "undo" ? row.changes.map((n) => changeKey(row.call, n)) : []),
  );
  return trims.flatMap((row) =>
    row.kind === "change" ? { ...row, undone: undone.has(changeKey(row.call, row.n)) } : []
  );
}

/** The stems of the ids that the owner has taken back, and has not applied again since. */
export function restoredIds(ledger: Ledger): Set<string> {
  const ids = new Set<string>();
  for (const rows of Map.groupBy(recordedChanges(ledger), ({ call }) => call).values()) {
    for (const { id } of rows) ids.delete(stemOf(id));
    for (const { id, covers, undone } of rows) if (undone) [id, ...covers].forEach((one) => ids.add(stemOf(one)));
  }
  return ids;
}

/** The file without these changes. `created` is how much of its path goes if nothing is left of it. */
function without(ledger: Ledger, target: string, undoing: ReadonlySet<string>): Edit & { created: number } {
  const file = openRuleFile(ledger.root, target);
  const undone = new Set<string>();
  const lineHistory = new LineHistory((change) => !undone.has(change));
  let [lineEnd, created, local] = [lineEndOf(file.text), 0, false];
  for (const row of ledger.trims) {
    if (row.kind === "undo") { for (const n of row.changes) undone.add(changeKey(row.call, n)); }
    if (row.kind !== "edit" || row.target !== target || !row.stretches) continue;
    lineHistory.add(row.call, row.stretches);
    local = row.private === true;
    created ||= row.created ?? 0;
    if (!/[\r\n]/.test(file.text)) lineEnd = row.line_end ?? lineEnd;
  }
  // The ledger may come from a clone, so it alone cannot aim a write at a git hook or at a file in the user's home.
  const [top, real] = [realPath(ledger.root.dir), realPath(file.path)];
  if (!isMarkdown(real) || (isInside(top, real) ? /(?:^|[\\/])\.git[\\/]/i.test(relative(top, real)) : !local)) {
    throw new Refusal(`the ledger says that ${target} was changed, which is no rule file of this project.`);
  }
  lineHistory.alignWith(file.text);
  const isApplied = (change: string): boolean => !undone.has(change) && !undoing.has(change);
  return { ...editOf(file, render(lineHistory.lines, isApplied, file.text, lineEnd)), created };
}

function removeCreated(root: Root, path: string, parts: number): void {
  Deno.removeSync(path);
  try {
    for (let left = parts - 1; left > 0 && (path = dirname(path)) !== root.dir; left--) Deno.removeSync(path);
  } catch (error) {
    // The folder holds something else by now.
    if (!isSystemError(error)) throw error;
  }
}

/** Whether the name is that of a change, or of a call of `trim`. */
export function namesChanges(ledger: Ledger, name: string): boolean {
  return recordedChanges(ledger).some(({ id, call }) => id === name || call === name);
}

/** Takes back one change, or all that still stand of one call. Returns them, and the files that this altered. */
export function restoreChanges(root: Root, name: string): { changes: Recorded[]; files: string[] } {
  return withRootLock(root, () => {
    const ledger = readLedger(root);
    const inForce = recordedChanges(ledger).filter(({ undone }) => !undone);
    const latest = inForce.findLast(({ id }) => id === name);
    const changes = latest ? [latest] : inForce.filter(({ call }) => call === name);
    if (changes.length === 0) throw new Refusal(`${name} has been restored already.`);
    const { call } = changes[0]!;
    const numbers = new Set(changes.map(({ n }) => n));
    const targets = ledger.trims.flatMap((row) => {
      if (row.kind !== "edit" || row.call !== call) return [];
      const { stretches, target } = row;
      if (!stretches && changes.some((change) => change.target === target)) {
        throw new Refusal(
          `the text of ${name} is private, so it was kept in TRIMWRIT_HOME and not in the ledger, and it is not ` +
            "there. Restore it on the machine that removed it.",
        );
      }
      const touched = stretches?.flatMap(({ gone = [], added = [], swaps = [] }) =>
        [gone, added, swaps.map(({ change }) => change)].flat()
      );
      return touched?.some((n) => numbers.has(n)) ? [target] : [];
    });
    const undoing = new Set([...numbers].map((n) => changeKey(call, n)));
    // A move's source comes before its destination, and the ledger last, so that the same command can finish the job.
    const edits = targets.reverse().map((target) => without(ledger, target, undoing))
      .filter(({ before, after }) => before !== after);
    checkEdits(edits);
    for (const { path, after, created } of edits) {
      if (after === "" && created > 0) removeCreated(root, path, created);
      else writeAtomic(path, after);
    }
    appendRows(root, [{ kind: "undo", call, changes: [...numbers] }]);
    return { changes, files: edits.map(({ name }) => name) };
  });
}
