import { Refusal } from "../../base/errors.ts";
import { excerpt } from "../../base/text.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import { displayPath, homeDir, realPath, stateDir, statOf } from "../../base/store/paths.ts";
import { openRoot, type Root, withRootLock } from "../../base/store/root.ts";
import { type AmendableField, type Correction, type Folded, foldRows } from "./fold.ts";
import type { NewRow } from "./rows.ts";
import type { Rule, RuleFields } from "./rule.ts";
import { readRows } from "./private_fields.ts";
import { dirname } from "@std/path";
import { checkoutAt } from "../../base/git/checkout.ts";

export type { Correction };

/** What a root's ledger says now. */
export interface Ledger extends Folded {
  root: Root;
  damage: Damage[];
}

/** Reads the ledger. A missing one is empty, and a damaged line is skipped and listed. */
export function readLedger(root: Root): Ledger {
  if (statOf(root.ledger)?.isDirectory) throw new Refusal(`${root.ledger} is a folder, where a file is expected.`);
  const damage: Damage[] = [];
  return { root, damage, ...foldRows(readRows(root, (line) => damage.push(line))) };
}

/** Does the work on the ledger as it is under the root's lock, which it keeps until the work is done. */
export function withLedger<T>(root: Root, work: (ledger: Ledger) => T): T {
  return withRootLock(root, () => work(readLedger(root)));
}

/** The refusal for a short id that two branches both took. */
export function ambiguous(id: string, namesakes: readonly (Correction | Rule)[], takesUid: boolean = true): Refusal {
  const list = namesakes.map(({ uid, text, tag }) => `\n  ${uid}  ${excerpt(text ?? tag ?? "", 60)}`).join("");
  const remedy = takesUid ? " Or give one of these uids in its place:" : "";
  const cause = `${id} is ambiguous: more than one branch took that id.`;
  return new Refusal(`${cause} Run trimwrit doctor --fix to renumber the later one.${remedy}${list}`);
}

/** The records with this short id or uid. */
export function namedAs<T extends Correction | Rule>(records: readonly T[], id: string): T[] {
  return records.filter((record) => record.id === id || record.uid === id);
}

function findOne<T extends Correction | Rule>(records: readonly T[], id: string, unknown: string): T {
  const found = namedAs(records, id);
  if (found.length > 1) throw ambiguous(id, found);
  if (found[0]) return found[0];
  throw new Refusal(unknown);
}

/** The correction with this short id or uid. Refuses one that is unknown or ambiguous. */
export function findCorrection(ledger: Ledger, id: string): Correction {
  return findOne(ledger.corrections, id, `there is no correction ${id}. trimwrit show lists the ids, such as 0001.`);
}

/** The rule with this short id or uid, whatever its status. Refuses one that is unknown or ambiguous. */
export function findRule(ledger: Ledger, id: string): Rule {
  return findOne(ledger.rules, id, `there is no rule ${id} in ${ledger.root.ledger}. Check the id and --root.`);
}

/** Gives each record the name that a command accepts: its short id, or its uid where that id is shared. */
export function namer(records: readonly (Correction | Rule)[]): (record: Correction | Rule) => string {
  const byId = Map.groupBy(records, ({ id }) => id);
  return ({ id, uid }) => (byId.get(id)?.length ?? 0) > 1 ? uid : id;
}

/** The numbers with which two branches each wrote a case. */
export function sharedCases({ corrections }: Ledger): Set<string> {
  const cased = Map.groupBy(corrections.filter((one) => one.case === one.id), ({ id }) => id);
  return new Set([...cased].filter(([, all]) => all.length > 1).map(([id]) => id));
}

/** The line that changes one field of a correction. */
export function amendRow({ id, uid }: Correction, field: AmendableField, value: string | null): NewRow {
  return { kind: "amend", id, ref: uid, field, value };
}

/** The line that changes some fields of a rule, or creates it. */
export function ruleRow({ id, uid }: Pick<Rule, "id" | "uid">, set: Partial<RuleFields>, replaced?: string): NewRow {
  return { kind: "rule", rule: id, ref: uid, set, replaced };
}

/** For a root that has no ledger yet, the nearest folder above it that has one. It looks no further than its checkout. */
export function enclosingRoot(root: Root): string | null {
  if (statOf(root.ledger)) return null;
  const top = checkoutAt(root.dir)?.top;
  for (let dir = realPath(root.dir); dir !== top && dir !== dirname(dir);) {
    dir = dirname(dir);
    const { data, ledger } = openRoot(dir);
    // The state folder has the same name, and does not make the home folder a project.
    if (statOf(ledger) && data !== realPath(stateDir())) return dir;
  }
  return null;
}

/** The root whose rules reach this folder: the nearest with a ledger, or else the top of the repository. */
export function projectRoot(root: Root): Root {
  const dir = statOf(root.ledger) ? null : enclosingRoot(root) ?? checkoutAt(root.dir)?.top;
  // A home folder that is kept in git is not the project of everything under it.
  if (!dir || dir === realPath(root.dir) || dir === realPath(homeDir())) return root;
  return openRoot(dir, displayPath(root.dir, root.evals));
}
