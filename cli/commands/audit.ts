import { auditRepo, type AuditSummary, type RepoAudit, summaryOf } from "../../core/inspect/inventory/audit.ts";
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
import { rounded, twoPlaces } from "../../core/base/numbers.ts";
import { utcStamp } from "../../core/base/time.ts";

function auditJson(repos: readonly RepoAudit[], summary: AuditSummary): Json["audit"] {
  return {
    harnesses: repos.flatMap(({ dir, files }) =>
      files.map((file) => ({ repo: fromHome(dir), ...file, path: fromHome(file.path) }))
    ),
    repos: repos.map(({ dir, evals, cases, ledger, lastRun, sections, tokens, hosts }) => ({
      repo: fromHome(dir),
      evals_dir: evals && fromHome(evals),
      cases,
      corrections: ledger?.corrections ?? null,
      pending_promotions: ledger?.pending ?? null,
      last_run: lastRun && (lastRun.fromHistory ? utcStamp(new Date(lastRun.time)) : lastRun.time / 1000),
      last_with: lastRun && lastRun.meanWith && rounded(lastRun.meanWith, 2),
      adopted: sections?.adopted ?? null,
      promoted: sections?.promoted ?? null,
      gone: sections?.gone ?? null,
      tokens,
      hosts: isClaudeAlone(hosts) ? undefined : hosts.map(({ host, tokens }) => ({ host: host.name, tokens })),
    })),
    summary,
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

function printAudit(repos: readonly RepoAudit[], summary: AuditSummary): void {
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
  async run({ flags, root }): Promise<void> {
    const found = scanFor(flags, root.dir);
    const faults = new Set<string>();
    const repos: RepoAudit[] = [];
    for (const repo of found) {
      const evals = repo.dir === root.dir && kindOf(root.evals) === "folder" ? root.evals : repo.evals;
      const hosts = await hostsInUse(repo.dir, { named: flags.host });
      repos.push(auditRepo({ ...repo, evals }, hosts, (reason) => void faults.add(reason)));
    }
    for (const reason of faults) warn(`left out of the counts: ${reason}`);
    const summary = summaryOf(repos, flags.stale);
    if (flags.json) printJson<"audit">(auditJson(repos, summary));
    else if (repos.length > 0) printAudit(repos, summary);
    else print("0 harness files in 0 repos.");
  },
});
