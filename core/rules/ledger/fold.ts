import { sha256 } from "../../base/hash.ts";
import { compareText } from "../../base/text.ts";
import type { Row, RowOf } from "./rows.ts";
import { isActive, type Rule } from "./rule.ts";

/** The user's exact words of pushback, with every later amendment applied. */
export type Correction = Omit<RowOf<"correction">, "kind" | "uid"> & { uid: string };

/** A line that took a rule out or put one back, with the uids that a 0.x line lacks filled in. */
export type Move = (RowOf<"removal"> | RowOf<"promotion">) & { uid: string; ref: string };

/** A line about the fixes and suggestions that `trim` applied. */
export type TrimRow = RowOf<"change" | "edit" | "undo">;

export interface Folded {
  /** Sorted by id. */
  corrections: Correction[];
  /** Sorted by id, whatever their status. */
  rules: Rule[];
  /** In the order of the file. */
  moves: Move[];
  /** In the order of the file. */
  trims: TrimRow[];
  /** By uid, when each rule that has ever been in force last came into force. */
  cameIn: Map<string, string>;
  /** The uids of the rules that one branch pinned and another removed. */
  pinClashes: Set<string>;
}

const AMENDABLE = ["tag", "case", "rule", "promoted"] as const;
export type AmendableField = typeof AMENDABLE[number];

/** The same in every clone, since it depends on neither the line's number nor its spacing. */
function derivedUid(...identity: unknown[]): string {
  return sha256(JSON.stringify(identity)).slice(0, 16);
}

/** Finds records as a line names them: by uid or, as 0.x did, the latest with the short id. */
class Records<T extends { uid: string; id: string }> {
  readonly #byUid = new Map<string, T>();
  readonly #latest = new Map<string, T>();
  readonly shared = new Set<string>();

  add(record: T): T {
    const known = this.#byUid.get(record.uid);
    if (known) return known;
    if (this.#latest.has(record.id)) this.shared.add(record.id);
    this.#byUid.set(record.uid, record);
    this.#latest.set(record.id, record);
    return record;
  }

  find(id: string, uid?: string): T | undefined {
    return uid === undefined ? this.#latest.get(id) : this.#byUid.get(uid);
  }

  sorted(): T[] {
    return [...this.#byUid.values()].sort((a, b) => compareText(a.id, b.id));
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
  readonly cameIn = new Map<string, string>();
  readonly pinClashes = new Set<string>();

  correction({ kind, uid, ...fields }: RowOf<"correction">): void {
    this.corrections.add({ uid: uid ?? derivedUid(kind, fields.id, fields.at, fields.text), ...fields });
  }

  amend(row: RowOf<"amend">): void {
    const correction = this.corrections.find(row.id, row.ref);
    if (correction && row.field === "id" && row.value) correction.id = row.value;
    const field = AMENDABLE.find((name) => name === row.field);
    if (!correction || !field) return;
    correction[field] = row.value;
    // This line is all that 0.x recorded of the correction that a rule was written from, and so of its marker.
    const rule = field === "rule" && row.ref === undefined && this.rules.find(row.value ?? "");
    if (!rule || rule.text !== null) return;
    if (correction.case) rule.cases = [correction.case];
    rule.incident ??= correction.consequence ?? correction.text;
  }

  promotion(row: RowOf<"promotion">): void {
    const uid = row.uid ?? derivedUid(row.kind, row.rule, row.at, row.tag, row.consequence);
    let rule = this.rules.find(row.rule, row.ref);
    if (row.ref === undefined) {
      // 0.x never promotes a live id, so here two branches each made a rule of their own.
      if (rule && isActive(rule) && row.corrections.some((id) => this.corrections.shared.has(id))) rule = undefined;
      rule ??= this.rules.add(newRule(uid, row.rule, row.at));
      const promoted = row.corrections.flatMap((id) => this.corrections.find(id)?.uid ?? []);
      rule.corrections = [...new Set([...rule.corrections, ...promoted])];
      rule.incident = row.consequence;
    }
    rule ??= this.rules.add(newRule(row.ref ?? uid, row.rule, row.at));
    rule.tag ??= row.tag;
    if (!isActive(rule)) {
      rule.status = this.pinClashes.delete(rule.uid) ? "pinned" : "live";
      this.cameIn.set(rule.uid, row.at);
    }
    this.moves.push({ ...row, uid, ref: rule.uid });
  }

  removal(row: RowOf<"removal">): void {
    const uid = row.uid ?? derivedUid(row.kind, row.rule, row.at, row.reason);
    const rule = this.rules.find(row.rule, row.ref) ?? this.rules.add(newRule(row.ref ?? uid, row.rule, row.at));
    // No command removes a pinned rule, so only a merge puts the lines in this order.
    if (rule.status === "pinned") this.pinClashes.add(rule.uid);
    rule.status = "removed";
    this.moves.push({ ...row, uid, ref: rule.uid });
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
    if (!wasActive && isActive(rule)) this.cameIn.set(rule.uid, at);
  }
}

/** Applies the lines in order. One that a merge left twice counts once. */
export function foldRows(rows: Iterable<Row | null>): Folded {
  const fold = new Fold();
  const seen = new Set<string>();
  const trims: TrimRow[] = [];
  for (const row of rows) {
    if (row === null || (row.uid !== undefined && seen.has(row.uid))) continue;
    if (row.uid !== undefined) seen.add(row.uid);
    if (row.kind === "correction") fold.correction(row);
    else if (row.kind === "amend") fold.amend(row);
    else if (row.kind === "promotion") fold.promotion(row);
    else if (row.kind === "removal") fold.removal(row);
    else if (row.kind === "rule") fold.rule(row);
    else trims.push(row);
  }
  const { moves, cameIn, pinClashes } = fold;
  return { corrections: fold.corrections.sorted(), rules: fold.rules.sorted(), moves, trims, cameIn, pinClashes };
}
