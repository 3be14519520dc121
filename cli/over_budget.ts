import type { Budget } from "../core/rules/lint/budget.ts";
import { EXIT } from "./command.ts";
import { note, printJson } from "./output.ts";

/** Says which budgets kept a rule from being written, and returns the exit code. */
export function reportOverBudget(budgets: readonly Budget[], json: boolean): number {
  const why = budgets
    .map(({ name, tokens, budget }) => `${name} would grow to about ${tokens} tokens, over its budget of ${budget}.`)
    .join(" ");
  note(`nothing was written: ${why} Shorten the rule, prune another, or raise the limit in .trimwrit/budget.json.`);
  if (json) printJson({ action: "none", why, budgets });
  return EXIT.overBudget;
}
