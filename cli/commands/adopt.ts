import { count } from "../../core/base/text.ts";
import { type AdoptedCounts, adoptRepo, COUNTS } from "../../core/inspect/inventory/registry.ts";
import { fromHome } from "../../core/base/store/paths.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warn } from "../output.ts";
import type { Json } from "../json.ts";
import { SCAN_FLAGS, scanFor } from "../find_repos.ts";
import { sumOf } from "@std/collections/sum-of";
import { unlessFixable } from "../../core/base/errors.ts";

function statuses({ adopted, promoted, gone }: AdoptedCounts): string {
  return `${adopted} adopted, ${promoted} promoted, ${gone} gone`;
}

function printReport({ repos, summary: all }: Json["adopt"]): void {
  for (const own of repos) {
    const files = count(own.harness_files, "harness file");
    print(`${own.repo}  ${files}  ${statuses(own)}, ${own.changed} changed since last run`);
  }
  if (repos.length > 0) print();
  print(
    `${count(repos.length, "repo")}, ${count(all.harness_files, "harness file")}, ${count(all.units, "section")} ` +
      `tracked (${statuses(all)}), ${all.changed} changed since last run.`,
  );
}

export default defineCommand({
  details: "Lists each ## section of every CLAUDE.md, .claude/rules file and skill in its repository's " +
    ".trimwrit/rules.jsonl. It edits no rule file and calls no model.",
  flags: {
    ...SCAN_FLAGS,
    "dry-run": { type: "switch", help: "Report the same, and write nothing" },
    json: JSON_FLAG,
  },
  example: "trimwrit adopt --roots ~/Code --dry-run",
  run({ flags, root }): number {
    const repos = scanFor(flags, root.dir);
    const done = repos.flatMap((repo) =>
      unlessFixable(() => adoptRepo(repo, flags["dry-run"]), (reason) => {
        note(`refused: ${fromHome(repo.dir)} was not adopted. ${reason}`);
        return [];
      })
    );
    for (const reason of done.flatMap(({ skipped }) => skipped)) warn(`a file is skipped: ${reason}`);
    const adoptions = done.map(({ adoption }) => adoption);
    const totals = Object.fromEntries(COUNTS.map((key) => [key, sumOf(adoptions, (one) => one[key])])) as AdoptedCounts;
    const report = { repos: adoptions, summary: { repo_count: done.length, ...totals } };
    if (flags.json) printJson<"adopt">(report);
    else printReport(report);
    if (flags["dry-run"]) note("Nothing was written (--dry-run).");
    return done.length < repos.length ? EXIT.refused : EXIT.done;
  },
});
