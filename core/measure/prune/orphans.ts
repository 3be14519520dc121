import { displayPath, isInside, realPath, statOf, userPath } from "../../base/store/paths.ts";
import { DEFAULT_EVALS, type Root } from "../../base/store/root.ts";
import { type CaseFolder, listCases } from "../../cases/discover.ts";
import { isLedgerOnly } from "../../rules/delivery.ts";
import type { Placed } from "../../rules/files/rule_files.ts";
import type { Subject } from "../subject.ts";
import { citedCases } from "../trial.ts";

export interface Finding {
  kind: "orphan" | "unused-case" | "inert" | "inert-fail" | "harmful";
  /** Null for an unused case. */
  placed: Placed | null;
  case: string;
  detail: string;
  numbers: object;
  /** Why `--apply` leaves the rule, or null when this finding deletes it. */
  kept: string | null;
  /** The subjects whose runs show the rule inert, when they do. */
  subjects?: Subject[];
}

/**
 * Why a rule's cases may only seem to be gone. Absence is all the evidence against an orphan, and a wrong `--evals`
 * makes every case absent.
 */
function whyCasesMayExist(
  root: Root,
  orphan: Placed,
  anyRuleHasCase: boolean,
  everywhere: () => CaseFolder[],
): string | null {
  const evals = displayPath(root.dir, root.evals);
  if (!statOf(root.evals)?.isDirectory) return `there is no folder ${evals}; check --evals`;
  const unrecorded = orphan.rule.evals === null;
  const expected = userPath(root.dir, orphan.rule.evals ?? DEFAULT_EVALS);
  // Where the ledger does not say where a rule's cases are, it is taken to be a folder of the root that other rules use.
  const isInUse = unrecorded && anyRuleHasCase && isInside(root.dir, root.evals);
  if (realPath(expected) !== realPath(root.evals) && !isInUse) {
    return `its cases belong in ${displayPath(root.dir, expected)}, not in ${evals}; check --evals`;
  }
  if (unrecorded && listCases(root).length === 0) return `${evals} holds no case at all; check --evals`;
  const [elsewhere] = citedCases(orphan.block.cases, everywhere());
  return elsewhere ? `its case is at ${displayPath(root.dir, elsewhere.dir)}; check --evals` : null;
}

/** Rules whose cases are all gone, then cases that no rule cites. A hand-written or retrieved rule needs no case. */
export function findOrphans(root: Root, own: readonly Placed[], cases: readonly CaseFolder[]): Finding[] {
  const cited = new Map(own.map((placed) => [placed, citedCases(placed.block.cases, cases)]));
  const used = new Set([...cited.values()].flat());
  let found: CaseFolder[] | undefined;
  const everywhere = (): CaseFolder[] => found ??= listCases({ evals: root.dir });
  const evals = displayPath(root.dir, root.evals);
  const orphans = [...cited].flatMap(([placed, own]): Finding[] => {
    const { rule, file, block } = placed;
    if (rule.origin === "adopted" || isLedgerOnly(rule) || own.length > 0) return [];
    const names = block.cases.join("+");
    const detail = `${file.name}:${block.line} cites case ${names}, which is not in ${evals}, so nothing tests it.`;
    const kept = whyCasesMayExist(root, placed, used.size > 0, everywhere);
    return [{ kind: "orphan", placed, case: names, detail, numbers: {}, kept }];
  });
  const unused = cases.filter((folder) => !used.has(folder)).map(({ name }): Finding => ({
    kind: "unused-case",
    placed: null,
    case: name,
    detail: `no live rule in the targets cites case ${name}.`,
    numbers: {},
    kept: "a case is never deleted",
  }));
  return [...orphans, ...unused];
}
