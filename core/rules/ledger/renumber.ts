// Which corrections and rules get a new id after a merge, and the lines that say so.
import { amendRow, type Correction, type Ledger, ruleRow } from "./ledger.ts";
import { nextCorrectionId } from "./corrections.ts";
import type { NewRow } from "./rows.ts";
import type { Rule } from "./rule.ts";
import { idDigits } from "../../base/numbers.ts";

/** The new id of each record that needs one. */
export interface NewIds {
  corrections: Map<Correction, string>;
  rules: Map<Rule, string>;
}

/** All but the earliest holder of each id. Times decide, so two clones choose alike, and in a tie the file's order. */
function laterHolders<T extends Correction | Rule>(records: readonly T[]): T[] {
  return [...Map.groupBy(records, ({ id }) => id).values()]
    .flatMap((group) => group.sort((a, b) => Date.parse(a.at) - Date.parse(b.at) || 0).slice(1));
}

/** The ids that more than one correction, or more than one rule, has. */
export function sharedIds({ corrections, rules }: Ledger): string[] {
  return [...new Set([...laterHolders(corrections), ...laterHolders(rules)].map(({ id }) => id))];
}

/**
 * A later correction takes the next number that no rule or case has, and a rule that was named after it follows. Any
 * other later rule gets a suffix, since a number would belong to some future correction.
 */
export function chooseIds(ledger: Ledger, caseNames: readonly string[]): NewIds {
  const taken = new Set([...ledger.rules.map(({ id }) => id), ...caseNames.map((name) => `R${name.split("-")[0]}`)]);
  const ids: NewIds = { corrections: new Map(), rules: new Map() };
  let number = BigInt(nextCorrectionId(ledger));
  for (const correction of laterHolders(ledger.corrections)) {
    while (taken.has(`R${idDigits(number)}`)) number++;
    const id = idDigits(number);
    taken.add(`R${id}`);
    ids.corrections.set(correction, id);
    const own = ledger.rules.find((rule) =>
      rule.id === `R${correction.id}` && rule.corrections.includes(correction.uid)
    );
    if (own) ids.rules.set(own, `R${id}`);
  }
  for (const rule of laterHolders(ledger.rules.filter((rule) => !ids.rules.has(rule)))) {
    // Base 36 from 11 counts b, c, d.
    let suffix = 11;
    while (taken.has(rule.id + suffix.toString(36))) suffix++;
    taken.add(rule.id + suffix.toString(36));
    ids.rules.set(rule, rule.id + suffix.toString(36));
  }
  return ids;
}

/** The lines that give the new ids, and keep each correction pointing at its own rule. */
export function renumberRows(ledger: Ledger, { corrections, rules }: NewIds): NewRow[] {
  return [
    ...Array.from(corrections, ([{ id, uid }, value]): NewRow => ({ kind: "amend", id, ref: uid, field: "id", value })),
    ...[...rules].flatMap(([rule, id]) => [
      ruleRow({ id, uid: rule.uid }, { id }),
      ...ledger.corrections.filter(({ uid }) => rule.corrections.includes(uid)).flatMap((correction) =>
        (["rule", "promoted"] as const).filter((field) => correction[field] === rule.id)
          .map((field) => amendRow({ ...correction, id: corrections.get(correction) ?? correction.id }, field, id))
      ),
    ]),
  ];
}
