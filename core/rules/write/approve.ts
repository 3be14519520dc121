import { Refusal } from "../../base/errors.ts";
import { loadCase } from "../../cases/case.ts";
import { checkCases } from "../../cases/check.ts";
import { type PreparedCase, writeCase } from "../../cases/write.ts";
import { cueDetails } from "../cues.ts";
import { appendRows } from "../ledger/append.ts";
import { ruleRow } from "../ledger/ledger.ts";
import { type Root, rootAt, withRootLock } from "../../base/store/root.ts";
import { type ListedRule, reaches, requireOutOfFile, rootToChange } from "../catalog.ts";
import { casesOf, type Copied, type CopyRequest, copyRule } from "./copy.ts";
import { isGlobalRoot } from "../files/on_demand.ts";
import { ownUserDir } from "../../host/registry.ts";
import { requireNotRemoved } from "../ledger/rule.ts";

/** The root for rules of this scope. */
export function rootFor(scope: "project" | "global", here: Root): Root {
  if (scope === "global") return isGlobalRoot(here) ? here : rootAt(ownUserDir());
  if (isGlobalRoot(here)) throw new Refusal(`${here.dir} holds the global rules. Run this in the project.`);
  return rootToChange(here);
}

/** The root that a rule is approved into. Refuses a rule that cannot be approved from here. */
export function destinationOf(rule: ListedRule, here: Root): Root {
  const { store, name } = rule;
  if (store !== "private") throw new Refusal(`${name} is already a ${store} rule. Only a private one is approved.`);
  requireNotRemoved(rule, name);
  requireOutOfFile(rule, "approving would write it a second time");
  if (reaches(rule, here.dir)) return rootFor(rule.scope, here);
  const project = rule.details.project ?? rule.details.project_name;
  throw new Refusal(
    `${name} belongs to ${project}. Run this there, or move it here: trimwrit rule scope ${name} project`,
  );
}

/** The first reason why the rule's cases do not pass `check`, or null. */
export async function caseFault(rule: ListedRule): Promise<string | null> {
  const [failure] = (await checkCases(casesOf(rule).map(loadCase))).failures;
  return failure ? `case ${failure.case} fails its check (${failure.grader}: ${failure.reason})` : null;
}

/** Writes cases into the rule's own root, cites them and stores the cues, so that a paid draft outlasts a later refusal. */
export function attachCases(rule: ListedRule, cases: readonly PreparedCase[], cues: string[]): void {
  const details = cueDetails(cues, rule.text ?? "", rule.details);
  withRootLock(rule.root, () => {
    for (const prepared of cases) writeCase(prepared);
    appendRows(rule.root, [ruleRow(rule, { cases: cases.map(({ testCase }) => testCase.name), details })]);
  });
}

/** Copies a private rule into a root. Only then does the private one stop being delivered. */
export async function approveRule(rule: ListedRule, request: CopyRequest): Promise<Copied> {
  const fault = request.cases === undefined ? await caseFault(rule) : null;
  if (fault) throw new Refusal(`${fault}. Mend it in ${rule.root.evals}, or pass --draft or --case.`);
  const copied = copyRule(rule, request);
  if (request.apply) appendRows(rule.root, [ruleRow(rule, { details: { approved_into: request.into.dir } })]);
  return copied;
}
