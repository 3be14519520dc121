import {
  auditRepo,
  type AuditSummary,
  lastRunDate,
  type RepoAudit,
  summaryOf,
} from "../../core/inspect/inventory/audit.ts";
import { kindOf } from "../../core/base/store/folders.ts";
import { defineCommand, HOSTS_FLAG, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { SCAN_FLAGS, scanFor } from "../find_repos.ts";
import { hostsInUse } from "../../core/host/all_hosts.ts";
import type { Json } from "../json.ts";
import { count } from "../../core/base/text.ts";
import { displayPath, fromHome } from "../../core/base/store/paths.ts";
import { isClaudeAlone } from "../reports/hosts.ts";
import { printTable } from "../table.ts";

function auditJson(repos: readonly RepoAudit[], summary: AuditSummary): Json["audit"] {
  return {
    harnesses: repos.flatMap(({ dir, files }) =>
      files.map((file) => ({ repo: fromHome(dir), ...file, path: fromHome(file.path) }))
    ),
    repos: repos.map(({ figures, hosts }) => ({
      ...figures,
      hosts: isClaudeAlone(hosts) ? undefined : hosts.map(({ host, tokens }) => ({ host: host.name, tokens })),
    })),
    summary,
  };
}

function rowsOf({ dir, files, figures }: RepoAudit): string[][] {
  return files.map(({ path, lines, sections, rules, tokens, always }) => [
    figures.repo,
    displayPath(dir, path),
    ...[lines, sections, rules, figures.adopted ?? "-", figures.cases ?? "?"].map(String),
    lastRunDate(figures)?.toISOString().slice(0, 10) ?? "-",
    figures.last_with?.toFixed(2) ?? "-",
    always ? `${tokens}` : `(${tokens})`,
  ]);
}

function printList(title: string, items: readonly string[]): void {
  print(`\n${title}${items.length > 0 ? ":" : "."}`, "bold");
  for (const item of items) print(`  ${item}`);
}

function printAudit(repos: readonly RepoAudit[], summary: AuditSummary): void {
  const rows = repos.flatMap(rowsOf);
  const titles = ["lines", "sections", "rules", "adopted", "cases", "last run", "with", "tokens"];
  const columns = titles.map((title) => ({ title, align: "right" as const }));
  printTable([{ title: "repo" }, { title: "harness", gap: 2 }, ...columns], rows);
  print(`\n${count(rows.length, "harness file")} in ${count(repos.length, "repo")}. Tokens are estimates.`);
  if (repos.some(({ files }) => files.some(({ always }) => !always))) {
    print("Those in brackets are not loaded when a session starts at the top of the repo.");
  }
  print("\nTokens on every request, with imports and your own files:", "bold");
  printTable(
    [{ align: "right", gap: 2 }, { gap: 2 }],
    repos.toSorted((a, b) => (b.figures.tokens ?? 0) - (a.figures.tokens ?? 0))
      .flatMap(({ figures: { repo, tokens }, hosts }) =>
        isClaudeAlone(hosts)
          ? [[`${tokens ?? "?"}`, repo]]
          : hosts.map(({ host, tokens }) => [`${tokens}`, `${repo} (${host.title})`])
      ),
  );
  const { zero_cases: zeroCases, stale, unmeasured_rules: unmeasured, adopted_no_case_repos: adopted } = summary;
  printList(`${count(zeroCases.length, "repo")} with zero cases`, zeroCases);
  printList(`${count(stale.length, "repo")} stale (no run in the last ${count(summary.stale_days, "day")})`, stale);
  printList(`${count(unmeasured.length, "harness file")} with integrated rules but no evals folder`, unmeasured);
  const sections = count(summary.adopted_no_case_total, "adopted section");
  printList(`${sections} with no case across ${count(adopted.length, "repo")}`, adopted);
}

export default defineCommand({
  details: "Lists every rule file and skill with its cost, and the repositories that have no " +
    "case or no recent run. It writes nothing and calls no model.",
  flags: {
    ...SCAN_FLAGS,
    stale: { type: "integer", value: "DAYS", default: 30, min: 0, help: "A last run older than this is stale" },
    host: HOSTS_FLAG,
    json: JSON_FLAG,
  },
  example: "trimwrit audit --laptop",
  run({ flags, root }): void {
    const found = scanFor(flags, root.dir);
    const faults = new Set<string>();
    const repos: RepoAudit[] = [];
    for (const repo of found) {
      const evals = repo.dir === root.dir && kindOf(root.evals) === "folder" ? root.evals : repo.evals;
      const hosts = hostsInUse(repo.dir, flags.host);
      repos.push(auditRepo({ ...repo, evals }, hosts, (reason) => void faults.add(reason)));
    }
    for (const reason of faults) warn(`left out of the counts: ${reason}`);
    const summary = summaryOf(repos, flags.stale);
    if (flags.json) printJson<"audit">(auditJson(repos, summary));
    else if (repos.length > 0) printAudit(repos, summary);
    else print("0 harness files in 0 repos.");
  },
});
