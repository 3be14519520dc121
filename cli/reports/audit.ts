// The two forms of `audit`.
import type { Gaps, LastRun, RepoAudit } from "../../core/inspect/audit/audit.ts";
import { rounded, twoPlaces } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import { utcStamp } from "../../core/base/time.ts";
import { displayPath, fromHome } from "../../core/base/store/paths.ts";
import { findRepos, scanRoots } from "../../core/inspect/inventory/walk.ts";
import { kindOf } from "../../core/base/store/folders.ts";
import { print, warn } from "../output.ts";
import { printTable } from "../table.ts";
import type { Json, LastRunJson } from "../json.ts";
import { isClaudeAlone } from "./hosts.ts";

function names(repos: readonly RepoAudit[]): string[] {
  return repos.map(({ dir }) => fromHome(dir));
}

function adoptedIn(repos: readonly RepoAudit[]): number {
  return repos.reduce((sum, { sections }) => sum + (sections?.uncased ?? 0), 0);
}

function lastRunJson(run: LastRun | null): LastRunJson {
  if (run === null) return { last_run: null, last_with: null };
  return {
    last_run: run.fromHistory ? utcStamp(new Date(run.time)) : run.time / 1000,
    last_with: run.meanWith && rounded(run.meanWith, 2),
  };
}

export function auditJson(repos: readonly RepoAudit[], gaps: Gaps, staleDays: number): Json["audit"] {
  const harnesses = repos.flatMap(({ dir, files }) =>
    files.map(({ path, lines, sections, rules, bytes, tokens, always }) => {
      const place = { repo: fromHome(dir), path: fromHome(path) };
      return { ...place, lines, sections, rules, size_kb: rounded(bytes / 1024, 1), tokens, always };
    })
  );
  return {
    harnesses,
    repos: repos.map(({ dir, evals, cases, ledger, lastRun, sections, tokens, hosts }) => ({
      repo: fromHome(dir),
      evals_dir: evals && fromHome(evals),
      cases,
      corrections: ledger?.corrections ?? null,
      pending_promotions: ledger?.pending ?? null,
      ...lastRunJson(lastRun),
      adopted: sections?.adopted ?? null,
      promoted: sections?.promoted ?? null,
      gone: sections?.gone ?? null,
      tokens,
      hosts: isClaudeAlone(hosts) ? undefined : hosts.map(({ host, tokens }) => ({ host: host.name, tokens })),
    })),
    summary: {
      harness_count: harnesses.length,
      repo_count: repos.length,
      stale_days: staleDays,
      zero_cases: names(gaps.zeroCases),
      stale: names(gaps.stale),
      unmeasured_rules: gaps.unmeasured.map(({ path }) => fromHome(path)),
      adopted_no_case_total: adoptedIn(gaps.adopted),
      adopted_no_case_repos: names(gaps.adopted),
    },
  };
}

function rowsOf({ dir, files, cases, sections: registry, lastRun }: RepoAudit): string[][] {
  return files.map(({ path, lines, sections, rules, tokens, always }) => [
    fromHome(dir),
    displayPath(dir, path),
    ...[lines, sections, rules, registry?.adopted ?? "-", cases ?? "?"].map(String),
    lastRun ? utcStamp(new Date(lastRun.time)).slice(0, 10) : "-",
    lastRun && lastRun.meanWith !== null ? twoPlaces(lastRun.meanWith) : "-",
    always ? `${tokens}` : `(${tokens})`,
  ]);
}

function printList(title: string, items: readonly string[]): void {
  print(`\n${title}${items.length > 0 ? ":" : "."}`, "bold");
  for (const item of items) print(`  ${item}`);
}

export function printAudit(repos: readonly RepoAudit[], gaps: Gaps, staleDays: number): void {
  const rows = repos.flatMap(rowsOf);
  const figures = ["lines", "sections", "rules", "adopted", "cases", "last run", "with", "tokens"];
  const columns = figures.map((title) => ({ title, align: "right" as const }));
  printTable([{ title: "repo" }, { title: "harness", gap: 2 }, ...columns], rows);
  print(`\n${count(rows.length, "harness file")} in ${count(repos.length, "repo")}. Tokens are estimates.`);
  if (repos.some(({ files }) => files.some(({ always }) => !always))) {
    print("Those in brackets are not loaded when a session starts at the top of the repo.");
  }
  print("\nTokens on every request, with imports and your own files:", "bold");
  printTable(
    [{ align: "right", gap: 2 }, { gap: 2 }],
    repos.toSorted((a, b) => (b.tokens ?? 0) - (a.tokens ?? 0))
      .flatMap(({ dir, tokens, hosts }) =>
        isClaudeAlone(hosts)
          ? [[`${tokens ?? "?"}`, fromHome(dir)]]
          : hosts.map(({ host, tokens }) => [`${tokens}`, `${fromHome(dir)} (${host.title})`])
      ),
  );
  const { zeroCases, stale, unmeasured, adopted } = gaps;
  printList(`${count(zeroCases.length, "repo")} with zero cases`, names(zeroCases));
  printList(`${count(stale.length, "repo")} stale (no run in the last ${count(staleDays, "day")})`, names(stale));
  printList(
    `${count(unmeasured.length, "harness file")} with integrated rules but no evals folder`,
    unmeasured.map(({ path }) => fromHome(path)),
  );
  const sections = count(adoptedIn(adopted), "adopted section");
  printList(`${sections} with no case across ${count(adopted.length, "repo")}`, names(adopted));
}

export const SCAN_FLAGS = {
  roots: { type: "words", value: "DIR", help: "The folders to scan (default: the root)" },
  laptop: { type: "switch", help: "Scan the Claude config folder and ~/Code" },
} as const;

/** The repositories that `audit` and `adopt` work on. Warns of each folder that is left out. */
export function scanFor(
  flags: { roots: string[]; laptop: boolean },
  dir: string,
): ReturnType<typeof findRepos>["repos"] {
  const roots = scanRoots(flags.roots, flags.laptop, dir);
  for (const path of roots) if (kindOf(path) !== "folder") warn(`${fromHome(path)} is not a folder. It is skipped.`);
  const { repos, unreadable } = findRepos(roots);
  for (const path of unreadable) warn(`${fromHome(path)} cannot be read. It is skipped.`);
  if (repos.length === 0) warn(`no harness file was found in ${roots.map(fromHome).join(", ")}.`);
  return repos;
}
