import { basename } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import { allRuleFiles } from "../../host/harness/harness.ts";
import { appendRows } from "../ledger/append.ts";
import { findRule, type Ledger, readLedger, ruleRow, withLedger } from "../ledger/ledger.ts";
import type { Rule, RuleFields } from "../ledger/rule.ts";
import { isGlobalFile, readRuleFiles } from "../files/rule_files.ts";
import { displayPath } from "../../base/store/paths.ts";
import { isPrivateFile } from "../../base/store/private.ts";
import type { Root } from "../../base/store/root.ts";
import { fingerprints, wordsHash } from "./fingerprint.ts";
import { editsAmong } from "./similarity.ts";
import { surveyUnits, type Unit, unitPieces } from "./units.ts";
import { UNRECORDED_FILE } from "../delivery.ts";
import { foldRows } from "../ledger/fold.ts";

function describe(ledger: Ledger, { file, line }: Unit): Partial<RuleFields> {
  const pieces = unitPieces(ledger, file);
  const prints = fingerprints(file.name, pieces);
  const { text, hash, section, copy } = prints[pieces.findIndex((piece) => piece.line === line)]!;
  const unlike = editsAmong(prints.filter((other) => other.hash !== hash))(text).map(({ item }) => item.hash);
  return {
    text: isPrivateFile(ledger.root, file.path) ? null : text,
    target: file.name,
    scope: isGlobalFile(file.path) ? "global" : "project",
    delivery: basename(file.path) === "SKILL.md" ? "skill" : "always",
    details: { unit: { hash, section, copy, unlike } },
  };
}

/** Not random, so that two branches that adopt one unit merge into one rule. */
function unitUid(id: string): string {
  return shortHash(`unit ${id}`);
}

function differing<T extends object>(wanted: T, present: object): Partial<T> {
  const before = new Map(Object.entries(present));
  const changed = Object.entries(wanted)
    .filter(([key, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(before.get(key)));
  return Object.fromEntries(changed) as Partial<T>;
}

/**
 * Creates a unit's rule in the ledger, or brings it up to date, and applies `set`. A pin stays, and nothing is written
 * when nothing changes. The rule's `text` has no secrets, and is null for a private file.
 */
export function adoptUnit(root: Root, unit: Unit, set: Partial<RuleFields> = {}): Rule {
  return withLedger(root, (ledger) => {
    const { id } = unit;
    const uid = unit.rule?.uid ?? unitUid(id);
    const existing = ledger.rules.find((rule) => rule.uid === uid);
    if (existing?.status === "removed") {
      throw new Refusal(`${id} was removed a moment ago. Run the command again, or trimwrit rule restore ${id}.`);
    }
    const found = describe(ledger, unit);
    const { details, ...fields }: Partial<RuleFields> = {
      ...existing ? {} : { origin: "adopted", status: "live" },
      // The folder goes with the cases: a pin made under another --evals must not move them.
      ...existing && !set.cases ? {} : { evals: displayPath(root.dir, root.evals) },
      ...found,
      ...set,
      details: { ...found.details, ...set.details },
    };
    const changes: Partial<RuleFields> = differing(fields, existing ?? {});
    const newDetails = differing(details!, existing?.details ?? {});
    if (Object.keys(newDetails).length > 0) changes.details = newDetails;
    if (existing && Object.keys(changes).length === 0) return existing;
    appendRows(root, [ruleRow({ id, uid }, changes)]);
    return findRule(readLedger(root), uid);
  });
}

function isNewUnitId({ rules }: Ledger, id: string): boolean {
  return /^U[0-9a-f]{6}$/.test(id) && rules.every((rule) => rule.id !== id);
}

/** Adopts the unit with this id, unless the ledger has such a rule or the id is not a unit's. */
export function adoptById(ledger: Ledger, id: string): void {
  if (isNewUnitId(ledger, id)) adoptUnit(ledger.root, unitById(ledger, id));
}

/** The rule that `adoptById` would make, if any. Nothing is written. */
export function asIfAdopted(ledger: Ledger, id: string): Rule | undefined {
  if (!isNewUnitId(ledger, id)) return undefined;
  const set = { origin: "adopted", status: "live", ...describe(ledger, unitById(ledger, id)) } as const;
  return foldRows([{ kind: "rule", at: "", rule: id, ref: unitUid(id), set }]).rules[0];
}

/** Records that a rule, as it now reads, is no safety rule, or takes that back. */
export function overruleSafety(root: Root, id: string, overruled: boolean): Rule {
  const ledger = readLedger(root);
  const rule = ledger.rules.find((rule) => rule.id === id);
  if (rule && rule.origin !== "adopted") {
    const blocks = readRuleFiles(root, [rule.target ?? UNRECORDED_FILE]).flatMap(({ blocks }) => blocks);
    const text = rule.text ?? blocks.find((block) => block.rule === id)?.text ?? "";
    appendRows(root, [ruleRow(rule, { details: { not_safety: overruled && wordsHash(text) } })]);
    return rule;
  }
  const unit = unitById(ledger, id);
  return adoptUnit(root, unit, { details: { not_safety: overruled && wordsHash(unit.text) } });
}

function unitById(ledger: Ledger, id: string): Unit {
  const { root } = ledger;
  const unit = surveyUnits(ledger, readRuleFiles(root, allRuleFiles(root.dir))).find((unit) => unit.id === id);
  if (!unit) throw new Refusal(`there is no unit ${id}. trimwrit trim --list shows the ids.`);
  return unit;
}
