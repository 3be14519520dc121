import { Refusal } from "../base/errors.ts";
import { listCases } from "../cases/discover.ts";
import { estimateTokens } from "../host/tokens.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Summary } from "../measure/latest.ts";
import { type Foreign, readTargets } from "../measure/suite.ts";
import { removeBlocks } from "../rules/blocks.ts";
import type { Placed } from "../rules/rule_files.ts";
import type { Root } from "../store/root.ts";
import type { Finding } from "./finding.ts";
import { findMeasured } from "./measured.ts";
import { findOrphans } from "./orphans.ts";

export interface PruneOptions {
  targets: string[];
  /** Null looks for orphans only. */
  summaries: ReadonlyMap<string, Summary> | null;
  threshold: number;
  /** Deletes only on a measurement, as an unattended job should. */
  inertOnly: boolean;
}

export interface Removal {
  placed: Placed;
  reason: string;
  numbers: object;
}

/** A file as it is, and as the removals would leave it. */
export interface Edit {
  name: string;
  before: string;
  after: string;
}

export interface Review {
  findings: Finding[];
  foreign: Foreign[];
  removals: Removal[];
  /** Rules with a finding that stay all the same. */
  kept: { rule: string; why: string; finding: Finding }[];
  edits: Edit[];
  /** An estimate, per request. */
  tokensSaved: number;
}

function whyKept(finding: Finding, placed: Placed, inertOnly: boolean): string | null {
  if (placed.rule.status === "pinned") return `it is pinned; trimwrit rule pin --clear ${placed.rule.id} lifts that`;
  if (inertOnly && finding.kind === "orphan") return "an orphan, and --inert-only deletes only what was measured";
  return finding.kept;
}

/** Works out what `prune --apply` would delete, and changes nothing. */
export function reviewRules(root: Root, ledger: Ledger, options: PruneOptions): Review {
  const { files, own, foreign } = readTargets(root, ledger, options.targets);
  if (files.length === 0) throw new Refusal(`no target file exists: ${options.targets.join(", ")}. Check --target.`);
  const cases = listCases(root);
  const { summaries, threshold } = options;
  const findings = findOrphans(root, own, cases).concat(
    summaries
      ? findMeasured(own, cases, { summaries, threshold, readTargets: (names) => readTargets(root, ledger, names) })
      : [],
  );

  const removals: Removal[] = [];
  const kept: Review["kept"] = [];
  for (const [placed, group] of Map.groupBy(findings, (finding) => finding.placed)) {
    if (placed === null) continue;
    const finding = group.find(({ kind }) => kind === "inert") ?? group[0]!;
    const why = whyKept(finding, placed, options.inertOnly);
    if (why !== null) kept.push({ rule: placed.rule.id, why, finding });
    else removals.push({ placed, reason: group.map(({ detail }) => detail).join(" "), numbers: finding.numbers });
  }
  const edits = [...Map.groupBy(removals, ({ placed }) => placed.file)].map(([file, group]): Edit => ({
    name: file.name,
    before: file.text,
    after: removeBlocks(file.text, group.map(({ placed }) => placed.block)),
  }));
  const tokensSaved = edits.reduce((sum, { before, after }) => sum + estimateTokens(before) - estimateTokens(after), 0);
  return { findings, foreign, removals, kept, edits, tokensSaved };
}
