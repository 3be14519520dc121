import { count } from "../../core/base/text.ts";
import { type Adoption, adoptRepo } from "../../core/inspect/inventory/registry.ts";
import type { Repo } from "../../core/inspect/inventory/walk.ts";
import { fromHome } from "../../core/base/store/paths.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warn } from "../output.ts";
import type { Adopted, Json } from "../json.ts";
import { SCAN_FLAGS, scanFor } from "../find_repos.ts";
import { sumOf } from "@std/collections/sum-of";
import { unlessFixable } from "../../core/base/errors.ts";

type Done = Adoption & { repo: Repo };

function totals(done: readonly Done[]): Adopted {
  const entries = done.flatMap(({ entries }) => entries);
  const having = (wanted: string): number => entries.filter(({ status }) => status === wanted).length;
  return {
    harness_files: sumOf(done, ({ repo }) => repo.files.length),
    units: entries.length,
    adopted: having("adopted"),
    promoted: having("promoted"),
    gone: having("gone"),
    changed: sumOf(done, ({ changed }) => changed),
  };
}

function toJson(done: readonly Done[]): Json["adopt"] {
  return {
    repos: done.map((one) => ({
      repo: fromHome(one.repo.dir),
      ...totals([one]),
      registry: fromHome(one.registry),
      skeleton: one.skeleton,
    })),
    summary: { repo_count: done.length, ...totals(done) },
  };
}

function statuses({ adopted, promoted, gone }: Adopted): string {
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
    const done = repos.flatMap((repo): Done[] => {
      const refused = (reason: string): void => note(`refused: ${fromHome(repo.dir)} was not adopted. ${reason}`);
      const adoption = unlessFixable(() => adoptRepo(repo, flags["dry-run"]), refused);
      return adoption ? [{ repo, ...adoption }] : [];
    });
    for (const reason of done.flatMap(({ skipped }) => skipped)) warn(`a file is skipped: ${reason}`);
    if (flags.json) printJson<"adopt">(toJson(done));
    else printReport(toJson(done));
    if (flags["dry-run"]) note("Nothing was written (--dry-run).");
    return done.length < repos.length ? EXIT.refused : EXIT.done;
  },
});
