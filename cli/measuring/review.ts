import type { Root } from "../../core/base/store/root.ts";
import { count } from "../../core/base/text.ts";
import { History } from "../../core/measure/history.ts";
import { currentModel, type Results } from "../../core/measure/prune/proof.ts";
import { isHandWritten, type PruneOptions, type Review, reviewRules } from "../../core/measure/prune/review.ts";
import { summariesOf } from "../../core/measure/summaries.ts";
import type { Targets } from "../../core/measure/trial.ts";
import type { Ledger } from "../../core/rules/ledger/ledger.ts";
import { findInterrupted, finishInterrupted } from "../../core/rules/remove/interrupted.ts";
import { printDiff } from "../diff.ts";
import type { Kept } from "../json_measuring.ts";
import { note, print, warn, warnDamage } from "../output.ts";
import { clientModelOf } from "./model.ts";

interface ReviewOptions {
  inertOnly: boolean;
  threshold: number;
  /** Without it, the one that `claude` uses today. */
  model: string | undefined;
  claude: string;
  named?: PruneOptions["named"];
}

export type Stored = Pick<Results, "history" | "summaries">;

export function readStored(root: Root): Stored {
  const history = new History(root);
  return { history, summaries: summariesOf(history) };
}

/** Nobody is watching a job that passes --inert-only or has no terminal. */
function sparing(inertOnly: boolean, only: readonly string[]): PruneOptions["spares"] {
  return (finding, placed) => {
    if (only.length > 0 && !only.includes(placed.rule.id)) return "--rule does not name it";
    if (inertOnly && finding.kind === "orphan") return "an orphan, and --inert-only deletes only what was measured";
    if (!isHandWritten(placed) || (Deno.stdin.isTerminal() && !inertOnly)) return null;
    return "it is hand-written, which an unattended prune never deletes; trimwrit trim --apply does";
  };
}

/** Which rules can go, by stored verdicts or, with none, as orphans. It makes no paid call and changes nothing. */
export async function reviewStored(
  ledger: Ledger,
  targets: Targets,
  stored: Stored | null,
  { inertOnly, threshold, model, claude, named }: ReviewOptions,
  signal: AbortSignal = new AbortController().signal,
): Promise<Review> {
  const today = (): Promise<string | null> => clientModelOf(claude, ledger.root.dir, signal);
  const results = stored && { ...stored, threshold, model: model ?? await currentModel(stored, today) };
  warnDamage([...ledger.damage, ...results?.history.damage ?? []]);
  return reviewRules(ledger, targets, { results, spares: sparing(inertOnly, named?.ids ?? []), named });
}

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

export function keptJson(kept: Review["kept"]): Kept[] {
  return kept.map(({ rule, why }) => ({ rule, why }));
}
