import { Refusal } from "../base/errors.ts";
import { type Case, loadCases } from "../cases/case.ts";
import { checkCases, type CheckOptions } from "../cases/check.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { placeRules, readRuleFiles } from "../rules/rule_files.ts";
import type { Root } from "../store/root.ts";
import type { Targets } from "./trial.ts";

/** A marker whose rule is not live in this root's ledger. Its case number means nothing here. */
export interface Foreign {
  target: string;
  rule: string;
  case: string;
}

/** Reads the target files, and tells this root's rules from foreign markers. */
export function readTargets(root: Root, ledger: Ledger, names: readonly string[]): Targets & { foreign: Foreign[] } {
  const files = readRuleFiles(root, [...names]);
  const { own, foreign } = placeRules(ledger, files);
  return {
    files,
    own,
    foreign: foreign.map(({ file, block }) => ({ target: file.name, rule: block.rule, case: block.cases.join("+") })),
  };
}

/** A case that is not run because it failed `check`. */
export interface Unchecked {
  name: string;
  reason: string;
}

/** The selected cases, and the ones among them that fail `check`. */
export async function selectCases(
  root: Root,
  filter: string | undefined,
  options: CheckOptions,
): Promise<{ cases: Case[]; unchecked: Unchecked[] }> {
  const cases = loadCases(root, filter);
  if (cases.length === 0) {
    throw new Refusal(
      filter === undefined
        ? `there is no case in ${root.evals}. Write one with trimwrit case, or check --evals.`
        : `no case in ${root.evals} has "${filter}" in its name.`,
    );
  }
  const { failures } = await checkCases(cases, options);
  const unchecked = cases.flatMap(({ name }) => {
    const failure = failures.find((problem) => problem.case === name);
    return failure ? [{ name, reason: `${failure.grader}: ${failure.reason}` }] : [];
  });
  return { cases, unchecked };
}
