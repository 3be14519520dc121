import { compareText } from "../../base/text.ts";
import type { LinkedRow, Row, RowOf } from "./rows.ts";
import { isActive, type Rule } from "./rule.ts";
import { linkedRows } from "./legacy.ts";
import { readDetails } from "./details.ts";

/** The user's exact words of pushback, with every later amendment applied. */
export type Correction = Omit<RowOf<"correction">, "kind" | "uid"> & { uid: string };

/** A line that took a rule out or put one back. */
export type Move = (RowOf<"removal"> | RowOf<"promotion">) & { uid: string; ref: string };

export interface Folded {
  /** Sorted by id. */
  corrections: Correction[];
  /** Sorted by id, whatever their status. */
  rules: Rule[];
  /** In the order of the file. */
  moves: Move[];
  /** The lines about the fixes and suggestions that `trim` applied, in the order of the file. */
  trims: RowOf<"change" | "edit" | "undo">[];
  /** By uid, for each rule that has ever been in force: when it last came into force. */
  inForceSince: Map<string, string>;
  /** The uids of the rules that one branch pinned and another removed. */
  pinClashes: Set<string>;
}

const AMENDABLE = ["tag", "case", "rule", "promoted"] as const;
export type AmendableField = typeof AMENDABLE[number];

/** Records by uid, and by their first short id in the order of the file. */
class Records<T extends { uid: string; id: string }> {
  readonly byUid = new Map<string, T>();
  readonly byId = new Map<string, T[]>();

  /** Returns the record with this uid, which is an earlier one if there is any. */
  add(record: T): T {
    const { uid, id } = record;
    if (this.byUid.has(uid)) return this.byUid.get(uid)!;
    this.byUid.set(uid, record);
    if (!this.byId.has(id)) this.byId.set(id, []);
    this.byId.get(id)!.push(record);
    return record;
  }

  sorted(): T[] {
    return [...this.byUid.values()].sort((a, b) => compareText(a.id, b.id));
  }
}

function newRule(uid: string, id: string, at: string): Rule {
  const kind = { scope: "project", delivery: "always", status: "proposed", origin: "integrated" } as const;
  const unknown = { text: null, target: null, evals: null, tag: null, incident: null };
  return { uid, id, at, ...kind, ...unknown, cases: [], corrections: [], details: {} };
}

class Fold {
  readonly corrections = new Records<Correction>();
  readonly rules = new Records<Rule>();
  readonly moves: Move[] = [];
  readonly inForceSince = new Map<string, string>();
  readonly pinClashes = new Set<string>();
  readonly trims: Folded["trims"] = [];

  apply(row: LinkedRow): void {
    if (row.kind === "correction") {
      const { kind: _kind, ...correction } = row;
      this.corrections.add(correction);
    } else if (row.kind === "amend") this.amend(row);
    else if (row.kind === "promotion" || row.kind === "removal") this.move(row);
    else if (row.kind === "rule") this.rule(row);
    else this.trims.push(row);
  }

  amend({ ref, field, value }: RowOf<"amend"> & { ref: string }): void {
    const correction = this.corrections.byUid.get(ref);
    if (correction && field === "id" && value) correction.id = value;
    const known = AMENDABLE.find((name) => name === field);
    if (correction && known) correction[known] = value;
  }

  move(row: Move): void {
    const rule = this.rules.add(newRule(row.ref, row.rule, row.at));
    this.moves.push(row);
    if (row.kind === "removal") {
      // No command removes a pinned rule, so only a merge puts the lines in this order.
      if (rule.status === "pinned") this.pinClashes.add(rule.uid);
      rule.status = "removed";
      return;
    }
    rule.tag ??= row.tag;
    if (isActive(rule)) return;
    rule.status = this.pinClashes.delete(rule.uid) ? "pinned" : "live";
    this.inForceSince.set(rule.uid, row.at);
  }

  rule({ rule: id, ref, at, set }: RowOf<"rule">): void {
    const rule = this.rules.add(newRule(ref, id, at));
    // Only a promotion brings a rule back: a pin made on another branch does not return its text to the file.
    // Nor does adopting a unit on a second branch lift the pin that it got on the first.
    const settled = rule.status === "removed" || (rule.status === "pinned" && set.origin === "adopted");
    const status = settled ? rule.status : set.status ?? rule.status;
    if (rule.status === "removed" && set.status === "pinned") this.pinClashes.add(rule.uid);
    if (set.status === "live" && set.origin === undefined) this.pinClashes.delete(rule.uid);
    const wasActive = isActive(rule);
    Object.assign(rule, set, { status, details: { ...rule.details, ...set.details } });
    if (!wasActive && isActive(rule)) this.inForceSince.set(rule.uid, at);
  }
}

/** Applies the lines in order. One that a merge left twice counts once. */
export function foldRows(rows: Iterable<Row | null>): Folded {
  const fold = new Fold();
  const seen = new Set<string>();
  for (const row of rows) {
    if (row === null || (row.uid !== undefined && seen.has(row.uid))) continue;
    if (row.uid !== undefined) seen.add(row.uid);
    for (const linked of linkedRows(row, fold)) fold.apply(linked);
  }
  const { moves, trims, inForceSince, pinClashes } = fold;
  const rules = fold.rules.sorted().map((rule) => Object.assign(rule, readDetails(rule.details)));
  return { corrections: fold.corrections.sorted(), rules, moves, trims, inForceSince, pinClashes };
}
