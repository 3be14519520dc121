import { Refusal } from "../../base/errors.ts";
import { realPath, statOf, userPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { listCases } from "../../cases/discover.ts";
import { allRuleFiles, harnessAt } from "../../host/harness/harness.ts";
import { otherHostAdvice } from "../../host/harness/views.ts";
import { host } from "../../host/registry.ts";
import { isMarkdown } from "../../rules/files/markers.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import { FINDING_KINDS } from "../../rules/lint/checks.ts";
import { type Finding, overlap } from "../../rules/lint/finding.ts";
import { listUnits, type Unit } from "../../rules/units/units.ts";
import { History } from "../history.ts";
import { readTargets } from "../suite.ts";
import { summariesOf } from "../summaries.ts";
import { type RunFilter, TaskEvidence } from "../tasks/evidence.ts";
import { type VerdictOptions, verdictsOf } from "../tasks/verdicts.ts";
import type { Targets } from "../trial.ts";
import { statusOf, type UnitStatus } from "./state.ts";

/** The evidence that a unit says something false, or null. */
export type Staleness = (unit: Unit) => string | null;

/** A model repeats what it is told, so a run would only show that a false line was read. */
export function stalenessFrom(dir: string, findings: readonly Finding[]): Staleness {
  const byFile = Map.groupBy(
    findings.filter(({ kind }) => FINDING_KINDS[kind]?.isFalse),
    ({ file }) => realPath(userPath(dir, file)),
  );
  return (unit) => {
    const [first, ...more] = byFile.get(realPath(unit.file.path))
      ?.filter(({ line, end = line }) => overlap({ line, end }, unit)) ?? [];
    return first ? `line ${first.line}: ${first.message}${more.length > 0 ? ` (and ${more.length} more)` : ""}` : null;
  };
}

/** The files to be trimmed and their units, as they are at one moment. */
export interface Survey {
  ledger: Ledger;
  targets: Targets;
  /** In file order. */
  units: UnitStatus[];
}

/** The files that were named, or else every rule file of the project. */
export function filesToTrim(root: Root, named: readonly string[]): string[] {
  for (const name of named) {
    if (!statOf(userPath(root.dir, name))) throw new Refusal(`there is no file ${name} in ${root.dir}.`);
    if (!isMarkdown(name)) throw new Refusal(`${name} is not a Markdown file, which is all that trim can split.`);
  }
  const names = named.length > 0 ? [...named] : allRuleFiles(root.dir).filter(isMarkdown);
  if (names.length === 0) {
    const advice = otherHostAdvice(root.dir) ?? "Name one, or check --root and --host.";
    throw new Refusal(`${host.title} loads no rule file from ${root.dir}. ${advice}`);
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

export function survey(
  root: Root,
  names: readonly string[],
  stale: Staleness = () => null,
  history: History = new History(root),
  filter: RunFilter & VerdictOptions = {},
): Survey {
  const ledger = readLedger(root);
  const targets = readTargets(root, ledger, names);
  const cases = listCases(root);
  const verdicts = verdictsOf(new TaskEvidence(ledger, history, targets.files, filter), filter).byUnit;
  const measured = { summaries: summariesOf(history), verdicts };
  const units = listUnits(ledger, targets.files).map((unit): UnitStatus => {
    const [entry, why] = [statusOf(unit, cases, measured), stale(unit)];
    return why === null || entry.state === "pinned"
      ? entry
      : { ...entry, state: "stale", why, summary: null, onTasks: undefined };
  });
  return { ledger, targets, units };
}
