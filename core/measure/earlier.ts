// A rule that was deleted as inert may have been covered by one that is still there. Its cases outlive it to show that.
import { loadCase } from "../cases/case.ts";
import type { CaseFolder } from "../cases/discover.ts";
import { isRecord } from "../host/event.ts";
import type { Ledger } from "../rules/ledger/ledger.ts";
import type { Rule } from "../rules/ledger/rule.ts";
import type { Conditions } from "./keys.ts";
import type { Subject } from "./subject.ts";
import { citedCases, replayTrial, type Targets } from "./trial.ts";

/** The rules that are gone on a measurement. One that its owner retired is no longer wanted, and is not among them. */
export function deletedAsInert({ rules, moves }: Ledger): Rule[] {
  const last = new Map(moves.map((move) => [move.ref, move]));
  return rules.filter(({ uid, status }) => {
    const move = last.get(uid);
    return status === "removed" && move?.kind === "removal" && isRecord(move.numbers) &&
      move.numbers.verdict === "inert";
  });
}

/** One subject for each such rule that still has cases. Refuses when one of them cannot be read. */
export function earlierDeletions(
  ledger: Ledger,
  folders: readonly CaseFolder[],
  readTargets: (names: string[]) => Targets,
  conditions: Conditions,
): Subject[] {
  return deletedAsInert(ledger).flatMap((rule) => {
    const targets = readTargets(rule.target === null ? [] : [rule.target]);
    const trials = citedCases([rule.id, ...rule.cases], folders)
      .map((folder) => replayTrial(ledger.root, loadCase(folder), rule, targets, conditions));
    return trials.length > 0 ? [{ name: rule.id, trials }] : [];
  });
}
