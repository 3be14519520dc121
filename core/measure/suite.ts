import { Refusal } from "../base/errors.ts";
import type { Root } from "../base/store/root.ts";
import { type Case, loadCases } from "../cases/case.ts";
import { placeRules, readRuleFiles } from "../rules/files/rule_files.ts";
import type { Ledger } from "../rules/ledger/ledger.ts";
import { placeAdopted } from "../rules/units/units.ts";
import { placeLedgerOnly } from "./ledger_only.ts";
import type { Targets } from "./trial.ts";

/** A marker whose rule is not live in this root's ledger. Its case number means nothing here. */
export interface Foreign {
  target: string;
  rule: string;
  case: string;
}

/** Reads the target files, and tells this root's rules from foreign markers. A rule in no file is always a target. */
export function readTargets(root: Root, ledger: Ledger, names: readonly string[]): Targets & { foreign: Foreign[] } {
  const files = readRuleFiles(root, [...names]);
  const { own, foreign } = placeRules(ledger, files);
  return {
    files,
    own: [...own, ...placeAdopted(ledger, files), ...placeLedgerOnly(ledger)],
    foreign: foreign.map(({ file, block }) => ({ target: file.name, rule: block.rule, case: block.cases.join("+") })),
  };
}

/** The selected cases. Refuses a selection of none, which would otherwise read as all being well. */
export function requireCases(root: Root, filter: string | undefined): Case[] {
  const cases = loadCases(root, filter);
  if (cases.length > 0) return cases;
  throw new Refusal(
    filter
      ? `no case in ${root.evals} has "${filter}" in its name. Check --case.`
      : `there is no case in ${root.evals}. Write one with trimwrit case, or check --root and --evals.`,
  );
}
