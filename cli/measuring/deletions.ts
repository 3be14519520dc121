import { count } from "../../core/base/text.ts";
import type { Ledger } from "../../core/rules/ledger/ledger.ts";
import type { Review } from "../../core/measure/prune/review.ts";
import { findInterrupted, finishInterrupted } from "../../core/rules/interrupted.ts";
import { printDiff } from "../diff.ts";
import { note, print, warn } from "../output.ts";

/** Finishes the removals that a kill cut short, and returns their rules. Without `apply` it only names them. */
export function resumeRemovals(ledger: Ledger, apply: boolean): string[] {
  const found = (apply ? finishInterrupted : findInterrupted)(ledger);
  for (const { rules, edit } of found) {
    const removal = `removal of ${rules.join(", ")} from ${edit.name}`;
    if (apply) note(`finished the interrupted ${removal}.`);
    else warn(`the ${removal} was interrupted. --apply finishes it.`);
  }
  return apply ? found.flatMap(({ rules }) => rules) : [];
}

/** What stays and why, the diff, and what the deletions save. `applying` is how to have them made. */
export function printDeletions(review: Review, applied: boolean, applying: string): void {
  const { removals } = review;
  for (const { rule, why } of review.kept) print(`kept ${rule}: ${why}`, "yellow");
  for (const edit of review.edits) {
    print();
    printDiff(edit);
  }
  const saved = `about ${count(review.tokensSaved, "token")} saved per request`;
  if (applied && removals.length === 0) print("\n0 rule(s) removed.");
  else if (applied) print(`\n${removals.length} rule(s) removed, ${saved}. trimwrit rule restore ID undoes one.`);
  else if (removals.length > 0) print(`\n${applying} would remove ${count(removals.length, "rule")}: ${saved}.`);
}
