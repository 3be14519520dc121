import { relative } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { appendRows } from "../ledger/append.ts";
import { findRule, type Ledger, ruleRow, withLedger } from "../ledger/ledger.ts";
import type { NewRow, RowOf } from "../ledger/rows.ts";
import type { Rule } from "../ledger/rule.ts";
import { refuseSecrets } from "../../base/store/committed.ts";
import { checkWritable, writeAtomic } from "../../base/store/files.ts";
import { newUid } from "../../base/store/jsonl.ts";
import { isInside, realPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { appendBlock, findBlocks, recordedBlock } from "../files/blocks.ts";
import { checkTargetType, requireAgentsStays } from "../write/checks.ts";
import { isMarkdown } from "../files/markers.ts";
import { triggeredId } from "../files/on_demand.ts";
import { editOf, isBlockOf, liesInRoot, openRuleFile, type RuleFile, unclosedFence } from "../files/rule_files.ts";
import { insertAtPlace } from "./place.ts";
import { type RecordedEdit, replayWithout, undoOf } from "./replay.ts";
import { lineKinds } from "../../base/markdown.ts";
import { oneLine, plainText } from "../../base/text.ts";
import { fingerprints, knownOf } from "../units/fingerprint.ts";
import { type Piece, splitPieces } from "../units/split.ts";
import { UNRECORDED_FILE } from "../delivery.ts";

type Removal = RowOf<"removal"> & { uid: string };

/** Where a block went: exactly where it was, beside its old neighbours, at the end, or nowhere as it was there. */
export type Position = "exact" | "nearby" | "end" | "present";

export interface Restored {
  rule: Rule;
  blocks: { target: string; landing: Position }[];
}

/** A file, its text so far, and the removals and restores that it has been through. */
interface OpenFile {
  file: RuleFile;
  text: string;
  edits: RecordedEdit[];
}

/** The removals since the rule was last promoted, newest first. There are several when it stood in several places. */
function openRemovals(ledger: Ledger, rule: Rule): Removal[] {
  const moves = ledger.moves.filter(({ ref }) => ref === rule.uid);
  return moves.slice(moves.findLastIndex(({ kind }) => kind === "promotion") + 1).reverse() as Removal[];
}

/** The ledger may come from a clone, so it alone cannot aim a write at a git hook or at any file in the user's home. */
function isExpected(root: Root, { file, edits }: OpenFile): boolean {
  const real = realPath(file.path);
  if (liesInRoot(root, real)) return !/(?:^|[\\/])\.git[\\/]/i.test(relative(realPath(root.dir), real));
  const asLeft = file.text !== "" && edits.at(-1)?.undo.sha256 === sha256(file.text);
  return isMarkdown(real) && (isInside(root.dir, file.path) || asLeft);
}

function openForRestore(ledger: Ledger, target: string, typed: boolean): OpenFile {
  const file = openRuleFile(ledger.root, target);
  checkTargetType(file.path);
  const edits = ledger.moves.filter(({ target }) => target === file.name)
    .flatMap(({ undo, ...move }) => undo ? { ...move, undo } : []);
  const open = { file, text: file.text, edits };
  if (typed || isExpected(ledger.root, open)) return open;
  throw new Refusal(`the ledger says that the rule goes in ${file.name}. To write there, name it with --target.`);
}

function putBack(root: Root, rule: Rule, removal: Removal, { file, text, edits }: OpenFile): [Position, string] {
  const exact = replayWithout(file.path, text, edits, removal.uid);
  if (exact !== null) return ["exact", exact];
  const [block] = findBlocks(file.path, removal.text ?? "");
  if (rule.origin === "adopted" && !(block && triggeredId(block))) return putUnitBack(rule, removal, file, text);
  if (file.blocks.some((block) => block.rule === rule.id && isBlockOf(root, file.path, block, rule))) {
    return ["present", text];
  }
  if (!block || removal.text === undefined) {
    if (removal.private) throw notOnThisMachine(rule);
    throw new Refusal(
      `the ledger has no text for ${rule.id}, since none was recorded. Copy its block back into ${file.name} ` +
        `(git log -S 'trimwrit: ${rule.id}' finds it), then run this again.`,
    );
  }
  if (isMarkdown(removal.target ?? file.path) !== isMarkdown(file.path)) {
    throw new Refusal(
      `${file.name} takes another kind of marker than ${removal.target}. Give a --target of that type.`,
    );
  }
  const copies = (content: string): number =>
    findBlocks(file.path, content).filter((other) => other.rule === block.rule)
      .filter((other) =>
        [other, recordedBlock({ ...file, text: content }, other, rule.text)].some(({ text }) => text === block.text)
      ).length;
  if (copies(text) > 0) return ["present", text];
  const nearby = removal.place && insertAtPlace(file.path, text, removal.text, removal.place);
  if (nearby && copies(nearby) > 0) return ["nearby", nearby];
  const appended = appendBlock(text, removal.text);
  if (copies(appended) > 0) return ["end", appended];
  throw unclosedFence(file);
}

/** Puts a removed rule back where it stood, or into `typedTarget`, and makes it live. One that was in no file gets its old status. */
export function restoreRule(root: Root, wanted: string, typedTarget?: string): Restored {
  return withLedger(root, (ledger) => {
    const rule = findRule(ledger, wanted);
    const { id } = rule;
    const removals = openRemovals(ledger, rule);
    if (rule.status !== "removed" || removals.length === 0) {
      throw new Refusal(`${id} is ${rule.status}, and has no removal to take back.`);
    }
    const promotion = { kind: "promotion", rule: id, ref: rule.uid, route: "restore" } as const;
    const { was: status, uid: restores } = removals[0]!;
    if (typedTarget !== undefined && (status || rule.delivery === "on-demand")) {
      throw new Refusal(`${id} ${status ? "was in no file" : "is deferred"}, so it cannot be moved. Drop --target.`);
    }
    if (status) {
      appendRows(root, [{ ...promotion, restores }, ruleRow(rule, { status })]);
      return { rule: { ...rule, status }, blocks: [] };
    }
    const opened = new Map<string, OpenFile>();
    const rows: NewRow[] = [];
    const blocks: Restored["blocks"] = [];
    for (const removal of removals) {
      const target = typedTarget ?? removal.target ?? rule.target ?? UNRECORDED_FILE;
      const open = opened.get(target) ?? openForRestore(ledger, target, typedTarget !== undefined);
      opened.set(target, open);
      if (open.file.name !== (removal.target ?? open.file.name)) refuseSecrets(open.file.path, removal.text ?? "", id);
      const [position, text] = putBack(root, rule, removal, open);
      const edit = { uid: newUid(), restores: removal.uid, target: open.file.name };
      const undo = position === "exact" ? undoOf(open.text, text) : undefined;
      if (undo) open.edits.push({ ...edit, undo });
      open.text = text;
      rows.push({ ...promotion, ...edit, undo });
      blocks.push({ target: open.file.name, landing: position });
    }
    if (typedTarget !== undefined) rows.push(ruleRow(rule, { target: blocks[0]!.target }));

    const changed = [...opened.values()].filter(({ file, text }) => text !== file.text);
    for (const { file, text } of changed) {
      checkWritable(file.path);
      requireAgentsStays(root, editOf(file, text));
    }
    // The files first: after a crash the rule is still removed, and the same command finishes the job.
    for (const { file, text } of changed) writeAtomic(file.path, text);
    appendRows(root, rows);
    return { rule: { ...rule, status: "live" }, blocks };
  });
}

function notOnThisMachine({ id }: Rule): Refusal {
  return new Refusal(
    `the text of ${id} is private, so it was kept in TRIMWRIT_HOME and not in the ledger, and it is not there. ` +
      "Restore it on the machine that removed it.",
  );
}

/** Puts a hand-written unit back into a file that has been edited since. It has no marker, so its words identify it. */
function putUnitBack(
  rule: Rule,
  { text: words, lead, place }: RowOf<"removal">,
  file: RuleFile,
  text: string,
): [Position, string] {
  if (words === undefined) throw notOnThisMachine(rule);
  const piecesOf = (content: string): Piece[] => splitPieces(content, findBlocks(file.path, content), () => true);
  const before = piecesOf(text);
  const { hash } = fingerprints(file.name, [{ text: plainText(words), headings: [] }])[0]!;
  // The same words under another heading are a twin, which was there all along.
  const section = knownOf(rule)?.section;
  if (fingerprints(file.name, before).some((unit) => unit.hash === hash && unit.section === section)) {
    return ["present", text];
  }
  const own = plainText(words).trimEnd();
  if (before.some(({ overlaps }) => overlaps.includes(own))) return ["present", text];

  const withLead = (lead ?? "") + words;
  const leadStands = lead !== undefined && before.some(({ headings }) => headings.at(-1) === oneLine(lead));
  const nearby = place && insertAtPlace(file.path, text, leadStands ? words : withLead, place);
  if (nearby) {
    const after = piecesOf(nearby);
    const present = new Set(after.flatMap(({ text, overlaps }) => [text, ...overlaps]));
    const stands = ({ text, overlaps }: Piece): boolean =>
      present.has(text) || (overlaps.length > 1 && overlaps.every((part) => present.has(part)));
    const added = after.length === before.length + 1 || after.some(({ overlaps }) => overlaps.includes(own));
    const strayRow = own.startsWith("|") && after.some((piece) => piece.text === own && !piece.lead);
    if (added && !strayRow && before.every(stands)) return ["nearby", nearby];
  }
  if (!lineKinds(plainText(text).split("\n")).includes("unclosed")) return ["end", appendBlock(text, withLead)];
  throw unclosedFence(file);
}
