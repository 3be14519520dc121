import { listCases } from "../../core/cases/discover.ts";
import { type PreparedCase, writeCase } from "../../core/cases/write.ts";
import { amendCorrection } from "../../core/rules/ledger/append.ts";
import type { Correction } from "../../core/rules/ledger/ledger.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import { type Root, withRootLock } from "../../core/base/store/root.ts";
import { note, print, warn } from "../output.ts";

/** Writes a correction's cases, records that in the ledger, and says what was written and what was there before. */
export function saveCases(root: Root, correction: Correction, cases: readonly PreparedCase[]): void {
  const backups = withRootLock(root, () => {
    const backups = cases.map(writeCase);
    amendCorrection(root, correction, "case", correction.id);
    return backups;
  });
  for (const [at, { testCase }] of cases.entries()) {
    print(`wrote ${displayPath(Deno.cwd(), testCase.dir)}`);
    if (backups[at]) note(`The files that it replaces are kept in ${backups[at]}`);
  }
  for (const { name, dir } of listCases(root)) {
    if (!name.startsWith(`${correction.id}-`) || cases.some(({ testCase }) => testCase.name === name)) continue;
    const newer = cases.length === 1 ? "this one replaces" : "these replace";
    warn(`${displayPath(Deno.cwd(), dir)} is also case ${correction.id}. Delete it if ${newer} it.`);
  }
}
