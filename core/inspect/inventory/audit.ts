import { Refusal, unlessFixable } from "../../base/errors.ts";
import { compareText, splitLines } from "../../base/text.ts";
import { DAY_MS, utcStamp } from "../../base/time.ts";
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
  /** A time of the history. When none has a date, that of `latest.json`, in seconds since the epoch. */
  last_run: string | number | null;
  /** The mean score with the rules, over that invocation's lines. */
  last_with: number | null;
}

/** When a root's cases were last run. */
function lastRunOf(root: Root): LastRun {
  let last = { time: -Infinity, sum: 0, lines: 0 };
  const { earlier } = new History(root, ({ time, with: score }) => {
    if (time === null || time < last.time) return;
    if (time > last.time) last = { time, sum: 0, lines: 0 };
    if (score === null) return;
    last.sum += score;
    last.lines++;
  });
  if (last.time === -Infinity) return { last_run: earlier.time && earlier.time / 1000, last_with: null };
  return { last_run: utcStamp(new Date(last.time)), last_with: last.lines ? rounded(last.sum / last.lines, 2) : null };
}

export function lastRunDate({ last_run }: LastRun): Date | null {
  return last_run === null ? null : new Date(typeof last_run === "number" ? last_run * 1000 : last_run);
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

const NOT_ADOPTED = { adopted: null, promoted: null, gone: null, uncased: 0 };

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

/** A repository as `--json` gives it. A figure is null when what it comes from could not be read. */
export interface RepoFigures extends LastRun, Record<"adopted" | "promoted" | "gone", number | null> {
  repo: string;
  evals_dir: string | null;
  cases: number | null;
  corrections: number | null;
  pending_promotions: number | null;
  /** An estimate for each request of a session at its top, with the user's and parent folders' files. */
  tokens: number | null;
}

export interface RepoAudit {
  dir: string;
  figures: RepoFigures;
  /** By path. */
  files: FileAudit[];
  /** `tokens` for each host. */
  hosts: { host: Host; tokens: number }[];
  /** Adopted sections in which no unit has a case. */
  uncased: number;
}

function ledgerFile(root: Root): Ledger {
  if (["missing", "file"].includes(kindOf(root.ledger))) return readLedger(root);
  throw new Refusal(`${root.ledger} is not a file that can be read.`);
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
  const files = paths.toSorted(compareText).flatMap((path) =>
    attempt(() => auditFile(path, pieces.get(realPath(path)))) ?? []
  );
  const ledger = attempt(() => ledgerFile(root));
  const lastRun = evals === null ? null : attempt(() => lastRunOf(root));
  const { uncased, ...sections } = attempt(() => countSections(root, cases ?? [])) ?? NOT_ADOPTED;
  const figures = {
    repo: fromHome(dir),
    evals_dir: evals && fromHome(evals),
    cases: cases?.length ?? null,
    corrections: ledger && ledger.corrections.length,
    pending_promotions: ledger && pendingTags(ledger).length,
    ...lastRun ?? { last_run: null, last_with: null },
    ...sections,
    tokens: views[0]?.harness.tokens ?? null,
  };
  return { dir, figures, files, hosts: views.map(({ host, harness: { tokens } }) => ({ host, tokens })), uncased };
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
  const withoutEvals = repos.flatMap(({ figures, files }) => figures.evals_dir === null ? files : []);
  return {
    harness_count: sumOf(repos, ({ files }) => files.length),
    repo_count: repos.length,
    stale_days: staleDays,
    zero_cases: where(({ figures }) => figures.cases === 0),
    stale: where(({ figures }) => figures.cases && (lastRunDate(figures)?.getTime() ?? -Infinity) < oldest),
    unmeasured_rules: withoutEvals.filter(({ rules }) => rules > 0).map(({ path }) => fromHome(path)),
    adopted_no_case_total: sumOf(repos, ({ uncased }) => uncased),
    adopted_no_case_repos: where(({ uncased }) => uncased),
  };
}
