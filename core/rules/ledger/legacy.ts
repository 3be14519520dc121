// The one reader of trimwrit 0.x's ledger. Its lines have no `uid` and no `ref`: each names the latest record with a
// short id. It recorded neither a rule's words nor its file, so its rules have null for both.
import { shortHash } from "../../base/hash.ts";
import type { LinkedRow, Row, RowOf } from "./rows.ts";
import { isActive, type Rule } from "./rule.ts";

/** What the lines before this one have made. `byId` lists records in the order of the file. */
interface Earlier {
  corrections: { byId: Map<string, (Omit<RowOf<"correction">, "kind"> & { uid: string })[]> };
  rules: { byId: Map<string, Rule[]>; byUid: Map<string, Rule> };
}

/** The same in every clone, since it depends on neither the line's number nor its spacing. */
function derivedUid(...identity: unknown[]): string {
  return shortHash(JSON.stringify(identity));
}

/** The uid of a correction's line, which is made from its content when it has none. */
export function correctionUid(row: { uid?: string | null; id: string; at?: unknown; text?: string | null }): string {
  return row.uid ?? derivedUid("correction", row.id, row.at ?? "", row.text);
}

function amendment(row: RowOf<"amend">, { corrections, rules }: Earlier): LinkedRow[] {
  const correction = corrections.byId.get(row.id)?.at(-1);
  if (!correction) return [];
  const linked = { ...row, ref: correction.uid };
  // This line is all that tells which correction a rule was written from, and so what its marker says.
  const rule = row.field === "rule" ? rules.byId.get(row.value ?? "")?.at(-1) : undefined;
  if (rule?.text !== null) return [linked];
  const cases = correction.case ? [correction.case] : rule.cases;
  const incident = rule.incident ?? correction.consequence ?? correction.text;
  return [linked, { kind: "rule", at: row.at, rule: rule.id, ref: rule.uid, set: { cases, incident } }];
}

function promotion(row: RowOf<"promotion">, { corrections, rules }: Earlier): LinkedRow[] {
  const uid = row.uid ?? derivedUid(row.kind, row.rule, row.at, row.tag, row.consequence);
  if (row.ref !== undefined) return [{ ...row, uid, ref: row.ref }];
  const namesake = rules.byId.get(row.rule)?.at(-1);
  const isShared = (id: string): boolean => corrections.byId.get(id)?.[1] !== undefined;
  // A live id was never promoted again, so here two branches each made a rule of their own.
  const isAnother = !namesake || (isActive(namesake) && row.corrections.some(isShared));
  const ref = isAnother ? uid : namesake.uid;
  const promoted = row.corrections.flatMap((id) => corrections.byId.get(id)?.at(-1)?.uid ?? []);
  const set = {
    corrections: [...new Set([...rules.byUid.get(ref)?.corrections ?? [], ...promoted])],
    incident: row.consequence,
  };
  return [{ kind: "rule", at: row.at, rule: row.rule, ref, set }, { ...row, uid, ref }];
}

/** The lines that we would have written for this one. One of our own stays as it is. */
export function linkedRows(row: Row, earlier: Earlier): LinkedRow[] {
  switch (row.kind) {
    case "correction":
      return [{ ...row, uid: correctionUid(row) }];
    case "amend":
      return row.ref === undefined ? amendment(row, earlier) : [{ ...row, ref: row.ref }];
    case "promotion":
      return promotion(row, earlier);
    case "removal": {
      const uid = row.uid ?? derivedUid(row.kind, row.rule, row.at, row.reason);
      return [{ ...row, uid, ref: row.ref ?? earlier.rules.byId.get(row.rule)?.at(-1)?.uid ?? uid }];
    }
    default:
      return [row];
  }
}
