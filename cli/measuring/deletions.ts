import { count } from "../../core/base/text.ts";
import type { Review } from "../../core/prune/review.ts";
import { printDiff } from "../diff.ts";
import { print } from "../output.ts";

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
