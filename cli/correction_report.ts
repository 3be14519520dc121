import { type Correction, namer, readLedger } from "../core/rules/ledger/ledger.ts";
import { pendingTags, removedRulesFor } from "../core/rules/ledger/promotion.ts";
import type { Root } from "../core/base/store/root.ts";
import { print, printJson, warnDamage } from "./output.ts";

/** Reports a correction that was just logged or tagged, and what its tag now calls for. */
export function reportCorrection(root: Root, verb: string, correction: Correction, json: boolean): void {
  const ledger = readLedger(root);
  warnDamage(ledger.damage);
  const pending = pendingTags(ledger).find(({ tag }) => tag === correction.tag);
  const restorable = correction.promoted ? [] : removedRulesFor(ledger, correction.tag).map(namer(ledger.rules));
  if (json) return printJson<"log">({ correction, pending: pending ?? null, restorable });

  print(`${verb} correction ${correction.id}  tag=${correction.tag ?? "(none)"}`);
  for (const rule of restorable) {
    print(`${rule} had this tag, and was removed. To put it back: trimwrit rule restore ${rule}`, "yellow");
  }
  if (!pending) return;
  print(`${pending.tag} has earned a rule by the ${pending.route} route (n=${pending.n})`, "green");
  const name = namer(ledger.corrections)(correction);
  print(`next: trimwrit case ${name} --draft`);
  print("That is one paid call. To write the case yourself, see trimwrit case --help.", "dim");
  if (pending.route === "important") print(`then: trimwrit integrate ${name} --route important --rule TEXT`);
}
