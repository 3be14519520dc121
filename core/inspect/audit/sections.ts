import { redact } from "../../base/redact.ts";
import type { CaseFolder } from "../../cases/discover.ts";
import { kindOf } from "../../base/store/folders.ts";
import { readRegistry, registryPath } from "../inventory/registry.ts";
import { findSections } from "../inventory/sections.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import { isActive } from "../../rules/ledger/rule.ts";
import { cites } from "../../rules/files/blocks.ts";
import { openRuleFile } from "../../rules/files/rule_files.ts";
import { userPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { knownOf, wordsHash } from "../../rules/units/fingerprint.ts";
import { unitPieces } from "../../rules/units/units.ts";

/** The sections in the registry, by status. `uncased` are the adopted ones in which no unit has a case. */
export type Sections = Record<"adopted" | "promoted" | "gone" | "uncased", number>;

/** Each section, as it now stands, that holds a unit with a case. */
function casedSections(ledger: Ledger, cases: readonly CaseFolder[]): { file: string; heading: string }[] {
  const units = ledger.rules
    .filter((rule) => isActive(rule) && rule.cases.some((item) => cases.some(({ name }) => cites(item, name))))
    .flatMap((rule) => knownOf(rule) ?? []);
  return [...Map.groupBy(units, ({ file }) => file)].flatMap(([name, known]) => {
    if (kindOf(userPath(ledger.root.dir, name)) !== "file") return [];
    const file = openRuleFile(ledger.root, name);
    const hashes = new Set(known.map(({ hash }) => hash));
    const lines = unitPieces(ledger, file).filter(({ text }) => hashes.has(wordsHash(text))).map(({ start }) => start);
    return findSections(file.path, file.text)
      .filter(({ start, end, rules }) => rules.length === 0 && lines.some((line) => start <= line && line <= end))
      .map(({ heading }) => ({ file: name, heading: redact(heading) }));
  });
}

/** Null when `adopt` has never run here. */
export function countSections(root: Root, cases: readonly CaseFolder[]): Sections | null {
  if (kindOf(registryPath(root)) !== "file") return null;
  const counts = { adopted: 0, promoted: 0, gone: 0, uncased: 0 };
  const found = cases.length > 0 && kindOf(root.ledger) === "file" ? casedSections(readLedger(root), cases) : [];
  const cased = Map.groupBy(found, ({ file, heading }) => `${file}\n${heading}`);
  for (const { status, file, heading } of readRegistry(root)) {
    counts[status]++;
    if (status === "adopted" && !cased.get(`${file}\n${heading}`)?.pop()) counts.uncased++;
  }
  return counts;
}
