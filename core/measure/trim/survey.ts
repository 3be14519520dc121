import { Refusal } from "../../base/errors.ts";
import { listCases } from "../../cases/discover.ts";
import { allRuleFiles, harnessAt } from "../../host/harness/harness.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import { readLatest } from "../latest.ts";
import { readTargets } from "../suite.ts";
import type { Targets } from "../trial.ts";
import { isMarkdown } from "../../rules/markers.ts";
import { statOf, userPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { listUnits } from "../../rules/units/units.ts";
import type { Staleness } from "./stale.ts";
import { type Standing, standingOf } from "./state.ts";

/** The files to be trimmed and their units, as they are at one moment. */
export interface Survey {
  ledger: Ledger;
  targets: Targets;
  /** In file order. */
  units: Standing[];
}

/** The files that were named, or else every rule file of the project. */
export function filesToTrim(root: Root, named: readonly string[]): string[] {
  for (const name of named) {
    if (!statOf(userPath(root.dir, name))) throw new Refusal(`there is no file ${name} in ${root.dir}.`);
    if (!isMarkdown(name)) throw new Refusal(`${name} is not a Markdown file, which is all that trim can split.`);
  }
  const names = named.length > 0 ? [...named] : allRuleFiles(root.dir).filter(isMarkdown);
  if (names.length === 0) {
    throw new Refusal(`Claude Code loads no rule file from ${root.dir}. Name one, or check --root.`);
  }
  return names;
}

/**
 * Those of the files that runs can measure. A run has all of its files in the prompt, so one that a session does not
 * start with could stand in for a line that is then deleted as inert. Such a file is measured only when it is named.
 */
export function filesToMeasure(root: Root, named: readonly string[]): string[] {
  return named.length > 0
    ? [...named]
    : harnessAt(root.dir, { subfolders: false }).ruleFiles.atStart.filter(isMarkdown);
}

export function survey(root: Root, names: readonly string[], stale: Staleness = () => null): Survey {
  const ledger = readLedger(root);
  const targets = readTargets(root, ledger, names);
  const cases = listCases(root);
  const summaries = readLatest(root) ?? new Map();
  const units = listUnits(ledger, targets.files).map((unit): Standing => {
    const [standing, why] = [standingOf(unit, cases, summaries), stale(unit)];
    return why === null || standing.state === "pinned" ? standing : { ...standing, state: "stale", why, summary: null };
  });
  return { ledger, targets, units };
}
