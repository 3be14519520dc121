import { lastOfEach } from "../../base/memo.ts";
import { displayPath } from "../../base/store/paths.ts";
import { type Root, withRootLock } from "../../base/store/root.ts";
import { localDate } from "../../base/time.ts";
import { needsBlock } from "../delivery.ts";
import { onDemandPath, triggerLine } from "../files/on_demand.ts";
import type { Edit } from "../files/rule_files.ts";
import { findCorrection, type Ledger, readLedger } from "../ledger/ledger.ts";
import type { Rule } from "../ledger/rule.ts";
import { ruleText } from "../write/checks.ts";
import {
  destinationOf,
  type Identity,
  integrate,
  type Integrated,
  planBlock,
  type Request,
} from "../write/integrate.ts";
import { type Budget, readBudgets } from "./budget.ts";

/** The budgets of these roots that the edits would break, or break further. An edit that adds nothing breaks none. */
export function budgetsBrokenByEdits(roots: readonly Root[], edits: readonly Pick<Edit, "path" | "after">[]): Budget[] {
  return lastOfEach(roots, (root) => root.dir).flatMap((root) => {
    const before = readBudgets(root);
    return edits.flatMap(({ path, after }) =>
      readBudgets(root, { path, text: after }).filter(({ over, tokens }, at) => over && tokens > before[at]!.tokens)
    );
  });
}

/** The project at `here` may set a limit for a global file, so its budgets count beside those of the ledger's root. */
function brokenByBlock(ledger: Ledger, target: string, identity: Identity, text: string, here: Root): Budget[] {
  const roots = [ledger.root, here];
  if (roots.every((root) => readBudgets(root).length === 0)) return [];
  // A marker that is sent is short, so any incident will do.
  const marker = { cases: ["0000"], date: localDate(), incident: "planned" };
  const { file, after } = planBlock(ledger, target, identity, marker, ruleText(text));
  return budgetsBrokenByEdits(roots, [{ path: file.path, after }]);
}

/** The budgets that copying a rule into a root would break. Of a deferred rule only the trigger line counts. */
export function budgetsBrokenByApproval(rule: Rule, into: Root, target: string, here: Root): Budget[] {
  if (!needsBlock(rule)) return [];
  const ledger = readLedger(into);
  const existing = ledger.rules.find(({ uid }) => uid === rule.uid);
  // An approval that was cut short after deferring has nothing left to write.
  if (existing?.details.trigger_in) return [];
  const { id } = existing ?? rule;
  const text = rule.delivery === "on-demand"
    ? triggerLine(rule.details.trigger!, displayPath(into.dir, onDemandPath(into, id)))
    : rule.text ?? "";
  return brokenByBlock(ledger, target, { id, existing }, text, here);
}

/** As `integrate`, but nothing is written when the rule would grow a piece past its budget. */
export function integrateWithinBudget(
  root: Root,
  request: Request,
): Integrated | { unearned: string } | { overBudget: Budget[] } {
  return withRootLock(root, () => {
    if (readBudgets(root).length === 0) return integrate(root, request);
    const ledger = readLedger(root);
    const { identity, target } = destinationOf(ledger, findCorrection(ledger, request.correction), request);
    const overBudget = brokenByBlock(ledger, target, identity, request.text, root);
    return overBudget.length > 0 ? { overBudget } : integrate(root, request);
  });
}
