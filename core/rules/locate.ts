import { type Ledger, readLedger } from "./ledger/ledger.ts";
import type { Rule } from "./ledger/rule.ts";
import type { Root } from "../base/store/root.ts";
import { adoptById } from "./units/adopt.ts";
import { listUnits, placeUnit } from "./units/units.ts";
import { catalogFrom, findListed, type Listed } from "./catalog.ts";
import { type Placed, placeRules, readRuleFiles } from "./files/rule_files.ts";

/** Like `findListed`, but the name may also be that of a hand-written unit, which is then adopted. */
export function findOrAdopt(root: Root, name: string): Listed {
  adoptById(readLedger(root), name);
  return findListed(catalogFrom(root), name);
}

/** Where a live rule stands in a file, or in those that its trigger lines point at. */
export function locate(ledger: Ledger, rule: Rule, target: string): Placed[] {
  const files = readRuleFiles(ledger.root, [target]);
  if (rule.origin !== "adopted") return placeRules(ledger, files).own.filter((placed) => placed.rule.uid === rule.uid);
  return listUnits(ledger, files).filter(({ id }) => id === rule.id).map((unit) => placeUnit({ ...unit, rule }));
}
