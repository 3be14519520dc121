import { isFixable } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { type Adoption, adoptRepo } from "../../core/inspect/inventory/adopt.ts";
import { type Repo } from "../../core/inspect/inventory/walk.ts";
import { fromHome } from "../../core/base/store/paths.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warn } from "../output.ts";
import type { Json } from "../json.ts";
import { SCAN_FLAGS, scanFor } from "../reports/audit.ts";

type Done = Adoption & { repo: Repo };
type Totals = Omit<Json["adopt"]["summary"], "repo_count">;

function totals(done: readonly Done[]): Totals {
  const entries = done.flatMap(({ entries }) => entries);
  const having = (wanted: string): number => entries.filter(({ status }) => status === wanted).length;
  return {
    harness_files: done.reduce((sum, { repo }) => sum + repo.files.length, 0),
    units: entries.length,
    adopted: having("adopted"),
    promoted: having("promoted"),
    gone: having("gone"),
    changed: done.reduce((sum, { changed }) => sum + changed, 0),
  };
}

function toJson(done: readonly Done[]): Json["adopt"] {
  return {
    repos: done.map((one) => ({
      repo: fromHome(one.repo.dir),
      ...totals([one]),
      registry: fromHome(one.registry),
      skeleton: { ledger: one.skeleton.ledger, evals_readme: one.skeleton.evalsReadme },
    })),
    summary: { repo_count: done.length, ...totals(done) },
  };
}

function statuses({ adopted, promoted, gone }: Totals): string {
  return `${adopted} adopted, ${promoted} promoted, ${gone} gone`;
}

function report(done: readonly Done[]): void {
  for (const one of done) {
    const own = totals([one]);
    const files = count(own.harness_files, "harness file");
    print(`${fromHome(one.repo.dir)}  ${files}  ${statuses(own)}, ${own.changed} changed since last run`);
  }
  const all = totals(done);
  if (done.length > 0) print();
  print(
    `${count(done.length, "repo")}, ${count(all.harness_files, "harness file")}, ${count(all.units, "section")} ` +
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
      try {
        return [{ repo, ...adoptRepo(repo, { dryRun: flags["dry-run"] }) }];
      } catch (error) {
        if (!isFixable(error)) throw error;
        note(`refused: ${fromHome(repo.dir)} was not adopted. ${error.message}`);
        return [];
      }
    });
    for (const reason of done.flatMap(({ skipped }) => skipped)) warn(`a file is skipped: ${reason}`);
    if (flags.json) printJson<"adopt">(toJson(done));
    else report(done);
    if (flags["dry-run"]) note("Nothing was written (--dry-run).");
    return done.length < repos.length ? EXIT.refused : EXIT.done;
  },
});
