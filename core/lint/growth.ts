import { findCorrection, readLedger } from "../ledger/ledger.ts";
import { ruleText } from "../rules/draft.ts";
import { destinationOf, integrate, type Integrated, planBlock, type Request } from "../rules/integrate.ts";
import { type Root, withRootLock } from "../store/root.ts";
import { type Budget, readBudgets } from "./budget.ts";

/** The budgets that the rule would break, or break further. A rewording that adds nothing breaks none. */
function budgetsBrokenBy(root: Root, request: Request): Budget[] {
  const before = readBudgets(root);
  if (before.length === 0) return [];
  const ledger = readLedger(root);
  const correction = findCorrection(ledger, request.correction);
  const { identity, target } = destinationOf(ledger, correction, request);
  // The client does not send a marker, so any will do.
  const marker = { cases: [correction.id], date: request.date, incident: "planned" };
  const { file, after } = planBlock(ledger, target, identity, marker, ruleText(request.text));
  return readBudgets(root, { path: file.path, text: after })
    .filter(({ over, tokens }, at) => over && tokens > (before[at]?.tokens ?? 0));
}

/** As `integrate`, but nothing is written when the rule would grow a piece past its budget. */
export function integrateWithinBudget(
  root: Root,
  request: Request,
): Integrated | { unearned: string } | { overBudget: Budget[] } {
  return withRootLock(root, () => {
    const overBudget = budgetsBrokenBy(root, request);
    return overBudget.length > 0 ? { overBudget } : integrate(root, request);
  });
}
