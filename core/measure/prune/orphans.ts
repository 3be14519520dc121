import { resolve } from "@std/path";
import { type CaseFolder, listCases } from "../../cases/discover.ts";
import { cites } from "../../rules/files/blocks.ts";
import type { Placed } from "../../rules/files/rule_files.ts";
import { displayPath, isInside, realPath, statOf, userPath } from "../../base/store/paths.ts";
import { DEFAULT_EVALS, type Root } from "../../base/store/root.ts";
import type { Subject } from "../subject.ts";
import { isLedgerOnly } from "../../rules/delivery.ts";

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

/** The cases among `cases` that a rule cites. */
export function citedBy({ block }: Placed, cases: readonly CaseFolder[]): CaseFolder[] {
  return cases.filter(({ name }) => block.cases.some((item) => cites(item, name)));
}

/**
 * Why a rule's cases may only seem to be gone. Absence is all the evidence against an orphan, and a wrong `--evals`
 * makes every case absent.
 */
function doubt(root: Root, orphan: Placed, anyRuleHasCase: boolean, everywhere: () => CaseFolder[]): string | null {
  const evals = displayPath(root.dir, root.evals);
  if (!statOf(root.evals)?.isDirectory) return `there is no folder ${evals}; check --evals`;
  const expected = orphan.rule.evals === null
    ? resolve(root.dir, DEFAULT_EVALS)
    : userPath(root.dir, orphan.rule.evals);
  // Where the ledger does not say where a rule's cases are, a folder of the root that other rules use is taken to be the place.
  const unrecorded = orphan.rule.evals === null;
  if (
    realPath(expected) !== realPath(root.evals) && !(unrecorded && anyRuleHasCase && isInside(root.dir, root.evals))
  ) {
    return `its cases belong in ${displayPath(root.dir, expected)}, not in ${evals}; check --evals`;
  }
  if (unrecorded && listCases(root).length === 0) return `${evals} holds no case at all; check --evals`;
  const [elsewhere] = citedBy(orphan, everywhere());
  return elsewhere ? `its case is at ${displayPath(root.dir, elsewhere.dir)}; check --evals` : null;
}

/** Rules whose cases are all gone, then cases that no rule cites. A hand-written or retrieved rule needs no case. */
export function findOrphans(root: Root, own: readonly Placed[], cases: readonly CaseFolder[]): Finding[] {
  const cited = new Map(own.map((placed) => [placed, citedBy(placed, cases)]));
  const used = new Set([...cited.values()].flat());
  let found: CaseFolder[] | undefined;
  const everywhere = (): CaseFolder[] => found ??= listCases({ evals: root.dir });
  const orphans = own.filter((placed) =>
    placed.rule.origin !== "adopted" && !isLedgerOnly(placed.rule) && cited.get(placed)!.length === 0
  ).map(
    (placed): Finding => {
      const names = placed.block.cases.join("+");
      const where = `${placed.file.name}:${placed.block.line}`;
      return {
        kind: "orphan",
        placed,
        case: names,
        detail: `${where} cites case ${names}, which is not in ${
          displayPath(root.dir, root.evals)
        }, so nothing tests it.`,
        numbers: {},
        kept: doubt(root, placed, used.size > 0, everywhere),
      };
    },
  );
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
