import { Refusal } from "../../base/errors.ts";
import { projectOf } from "../../base/git/project.ts";
import { sharedRuleFile } from "../../host/harness/views.ts";
import { appendRows } from "../ledger/append.ts";
import { readLedger, ruleRow } from "../ledger/ledger.ts";
import { isActive, requireNotRemoved, type Rule } from "../ledger/rule.ts";
import type { Budget } from "../lint/budget.ts";
import { budgetsBrokenByApproval } from "../lint/growth.ts";
import type { Root } from "../../base/store/root.ts";
import { caseFault, rootFor } from "./approve.ts";
import { type ListedRule, nameIn, reaches, requireOutOfFile } from "../catalog.ts";
import { casesOf, copyRule } from "./copy.ts";
import type { Edit } from "../files/rule_files.ts";
import { locate } from "../units/units.ts";
import { retireRule } from "../remove/retire.ts";
import { fileOf } from "../delivery.ts";

interface Rescoped {
  /** What commands now take. */
  name: string;
  status: Rule["status"];
  edits: Edit[];
}

/** Nothing was written. */
interface OverBudget {
  overBudget: Budget[];
}

async function rescopePrivate(rule: ListedRule, scope: Rule["scope"], here: Root): Promise<Rescoped> {
  const { name } = rule;
  requireOutOfFile(rule, "it would still reach every project");
  const project = scope === "project" ? projectOf(here.dir) : null;
  // A global rule waits for approval, whatever it was before.
  const inForce = project !== null &&
    (isActive(rule) || (casesOf(rule).length > 0 && await caseFault(rule) === null));
  const status = !inForce ? "proposed" : isActive(rule) ? rule.status : "live";
  const details = { project: project?.id ?? null, project_name: project?.name ?? null };
  appendRows(rule.root, [ruleRow(rule, { scope, status, target: null, details })]);
  return { name, status, edits: [] };
}

function moveBetweenRoots(rule: ListedRule, scope: Rule["scope"], here: Root): Rescoped | OverBudget {
  const { name, root } = rule;
  if (rule.origin === "adopted") {
    throw new Refusal(`${name} is hand-written. Move its words to the other file yourself.`);
  }
  if (!isActive(rule)) throw new Refusal(`${name} is ${rule.status}, and only a live rule can be moved.`);
  const file = fileOf(rule);
  if (file !== null && rule.delivery === "on-demand") {
    throw new Refusal(`${name} is deferred. Run trimwrit rule defer ${name} --promote first.`);
  }
  const reason = `its scope became ${scope}`;
  // Whatever would refuse the second half does so before the first.
  retireRule(rule, { reason, apply: false });
  const text = (file === null ? undefined : locate(readLedger(root), rule, file)[0]?.block.text) ?? rule.text;
  const into = rootFor(scope, here);
  if (into.dir === root.dir) {
    throw new Refusal(`${name} is in ${file}. Move it with trimwrit integrate --target.`);
  }
  const target = sharedRuleFile(into.dir);
  const overBudget = budgetsBrokenByApproval({ ...rule, text }, into, target, here);
  if (overBudget.length > 0) return { overBudget };
  const { id, edits } = copyRule({ ...rule, text }, { into, target, apply: true });
  return {
    name: nameIn(scope, id),
    status: "live",
    edits: [...edits, ...retireRule(rule, { reason, apply: true })],
  };
}

/** Makes a rule global, or a rule of the project at `here`. One that is not private moves to the other root. */
export async function setScope(rule: ListedRule, scope: Rule["scope"], here: Root): Promise<Rescoped | OverBudget> {
  const { name, store } = rule;
  requireNotRemoved(rule, name);
  if (rule.scope === scope && reaches(rule, here.dir)) return { name, status: rule.status, edits: [] };
  return store === "private" ? await rescopePrivate(rule, scope, here) : moveBetweenRoots(rule, scope, here);
}
