import { Refusal, unlessFixable } from "../../base/errors.ts";
import { compareText, splitLines } from "../../base/text.ts";
import { DAY_MS } from "../../base/time.ts";
import { type CaseFolder, listCases } from "../../cases/discover.ts";
import { kindOf } from "../../base/store/folders.ts";
import { harnessOf, type Repo } from "./walk.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import { pendingTags } from "../../rules/ledger/promotion.ts";
import { fromHome, realPath, userPath } from "../../base/store/paths.ts";
import { type Root, rootAt } from "../../base/store/root.ts";
import { basename } from "@std/path";
import { splitFrontMatter } from "../../base/markdown.ts";
import { ruleTokens } from "../../host/rule_tokens.ts";
import type { LoadedPiece } from "../../host/harness/piece.ts";
import { cites, findBlocks } from "../../rules/files/blocks.ts";
import { readText } from "../../base/store/files.ts";
import { History } from "../../measure/history.ts";
import type { Host } from "../../host/host.ts";
import { withHost } from "../../host/registry.ts";
import { distinctBy } from "@std/collections/distinct-by";
import { findSections } from "./sections.ts";
import { isActive } from "../../rules/ledger/rule.ts";
import { knownOf, wordsHash } from "../../rules/units/fingerprint.ts";
import { openRuleFile } from "../../rules/files/rule_files.ts";
import { readRegistry, registryPath } from "./registry.ts";
import { redact } from "../../base/redact.ts";
import { sumOf } from "@std/collections/sum-of";
import { unitPieces } from "../../rules/units/units.ts";
import { rounded } from "../../base/numbers.ts";

interface LastRun {
  time: number;
  /** False when no history has a date, and the time is that of `latest.json`. */
  fromHistory: boolean;
  /** The mean score with the rules, over that invocation's lines. */
  meanWith: number | null;
}

/** When a root's cases were last run, or null. */
function lastRunOf(root: Root): LastRun | null {
  let last = { time: -Infinity, sum: 0, lines: 0 };
  const { earlier } = new History(root, ({ time, with: score }) => {
    if (time === null || time < last.time) return;
    if (time > last.time) last = { time, sum: 0, lines: 0 };
    if (score === null) return;
    last.sum += score;
    last.lines++;
  });
  const time = last.time === -Infinity ? earlier.time : last.time;
  if (time === null) return null;
  return { time, fromHistory: time === last.time, meanWith: last.lines === 0 ? null : last.sum / last.lines };
}

export interface FileAudit {
  path: string;
  lines: number;
  /** Lines that start with `## `. */
  sections: number;
  /** Markers, those of other roots too. */
  rules: number;
  size_kb: number;
  /** An estimate of what it adds to each request once it is loaded. Of a skill, that is its description. */
  tokens: number;
  /** Whether a session at the top of its repository loads it from the start. */
  always: boolean;
}

/** `piece` is the file as such a session loads it, if it does. */
function auditFile(path: string, piece: LoadedPiece | undefined): FileAudit {
  const text = readText(path) ?? "";
  const lines = splitLines(text);
  return {
    path,
    lines: lines.length,
    sections: lines.filter((line) => line.startsWith("## ")).length,
    rules: text.includes("trimwrit:") ? findBlocks(path, text).length : 0,
    size_kb: rounded(Deno.statSync(path).size / 1024, 1),
    tokens: piece?.tokens ?? (basename(path) === "SKILL.md" ? 0 : ruleTokens(splitFrontMatter(text).body)),
    always: piece?.always ?? false,
  };
}

/** The sections in the registry, by status. `uncased` are the adopted ones in which no unit has a case. */
type Sections = Record<"adopted" | "promoted" | "gone" | "uncased", number>;

/** Each section, as it now stands, that holds a unit with a case. */
function casedSections(ledger: Ledger, cases: readonly CaseFolder[]): { file: string; heading: string }[] {
  const units = ledger.rules
    .filter((rule) => isActive(rule) && rule.cases.some((item) => cases.some(({ name }) => cites(item, name))))
    .flatMap((rule) => knownOf(rule) ?? []);
  return [...Map.groupBy(units, ({ file }) => file)].flatMap(([name, known]) => {
    if (kindOf(userPath(ledger.root.dir, name)) !== "file") return [];
    const file = openRuleFile(ledger.root, name);
    const hashes = new Set(known.map(({ hash }) => hash));
    const lines = unitPieces(ledger, file).filter(({ text }) => hashes.has(wordsHash(text))).map(({ line }) => line);
    return findSections(file.path, file.text)
      .filter(({ start, end, rules }) => rules.length === 0 && lines.some((line) => start <= line && line <= end))
      .map(({ heading }) => ({ file: name, heading: redact(heading) }));
  });
}

/** Null when `adopt` has never run here. */
function countSections(root: Root, cases: readonly CaseFolder[]): Sections | null {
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

/** A figure is null when what it comes from could not be read. */
export interface RepoAudit {
  dir: string;
  evals: string | null;
  /** By path. */
  files: FileAudit[];
  /** An estimate for each request of a session at its top, with the user's and parent folders' files. */
  tokens: number | null;
  /** The same for each host. `tokens` is the first of them. */
  hosts: { host: Host; tokens: number }[];
  cases: number | null;
  ledger: { corrections: number; pending: number } | null;
  lastRun: LastRun | null;
  /** Null too when `adopt` has never run here. */
  sections: Sections | null;
}

function ledgerCounts(root: Root): RepoAudit["ledger"] {
  if (kindOf(root.ledger) === "missing") return { corrections: 0, pending: 0 };
  if (kindOf(root.ledger) !== "file") throw new Refusal(`${root.ledger} is not a file that can be read.`);
  const ledger = readLedger(root);
  return { corrections: ledger.corrections.length, pending: pendingTags(ledger).length };
}

/** Reads a repository's harness files and records. What cannot be read goes to `onFault`, and never stops it. */
export function auditRepo(repo: Repo, hosts: readonly Host[], onFault: (reason: string) => undefined): RepoAudit {
  const { dir, evals } = repo;
  const attempt = <T>(read: () => T): T | null => unlessFixable(read, onFault) ?? null;
  const root = rootAt(dir, evals ?? undefined);
  const views = hosts.flatMap((host) => attempt(() => ({ host, ...withHost(host, () => harnessOf(repo)) })) ?? []);
  const listed = views.length > 0 ? views.flatMap(({ paths }) => paths) : repo.files;
  const paths = distinctBy(listed, realPath);
  // A file is counted as the first host that loads it does.
  const loaded = views.toReversed().flatMap(({ harness }) => harness.pieces);
  const pieces = new Map(loaded.map((piece) => [realPath(piece.path), piece]));
  const cases = evals === null ? [] : attempt(() => listCases(root));
  return {
    dir,
    evals,
    files: paths.toSorted(compareText)
      .flatMap((path) => attempt(() => auditFile(path, pieces.get(realPath(path)))) ?? []),
    tokens: views[0]?.harness.tokens ?? null,
    hosts: views.map(({ host, harness: { tokens } }) => ({ host, tokens })),
    cases: cases?.length ?? null,
    ledger: attempt(() => ledgerCounts(root)),
    lastRun: evals === null ? null : attempt(() => lastRunOf(root)),
    sections: attempt(() => countSections(root, cases ?? [])),
  };
}

/** What needs looking at. Paths start from the home folder. */
export interface AuditSummary {
  harness_count: number;
  repo_count: number;
  stale_days: number;
  zero_cases: string[];
  /** They have cases, which were never run or not lately. */
  stale: string[];
  /** Files with markers, in a repository with no folder of cases. */
  unmeasured_rules: string[];
  /** Adopted sections, which neither a marker nor a unit ties to a case. */
  adopted_no_case_total: number;
  adopted_no_case_repos: string[];
}

export function summaryOf(repos: readonly RepoAudit[], staleDays: number): AuditSummary {
  const oldest = Date.now() - staleDays * DAY_MS;
  const where = (test: (repo: RepoAudit) => unknown): string[] => repos.filter(test).map(({ dir }) => fromHome(dir));
  const withoutEvals = repos.flatMap(({ evals, files }) => evals === null ? files : []);
  return {
    harness_count: sumOf(repos, ({ files }) => files.length),
    repo_count: repos.length,
    stale_days: staleDays,
    zero_cases: where(({ cases }) => cases === 0),
    stale: where(({ cases, lastRun }) => cases && (lastRun === null || lastRun.time < oldest)),
    unmeasured_rules: withoutEvals.filter(({ rules }) => rules > 0).map(({ path }) => fromHome(path)),
    adopted_no_case_total: sumOf(repos, ({ sections }) => sections?.uncased ?? 0),
    adopted_no_case_repos: where(({ sections }) => sections?.uncased),
  };
}
