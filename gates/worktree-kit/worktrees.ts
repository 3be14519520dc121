import { join } from "@std/path";
import { localDate } from "../../core/base/time.ts";
import { readText } from "../../core/base/store/files.ts";
import { withLock } from "../../core/base/store/lock.ts";
import { ensureStateDir, homeDir, statOf, userPath } from "../../core/base/store/paths.ts";
import { gitOrRefuse } from "./programs.ts";
import type { Config } from "./gate.ts";

interface Worktree {
  path: string;
  branch: string | null;
}

/** The linked worktrees whose folders exist. */
export async function linkedWorktrees(dir: string): Promise<Worktree[]> {
  const records = (await gitOrRefuse(dir, "worktree", "list", "--porcelain")).split("\n\n").slice(1);
  return records
    .map((record) => ({
      path: /^worktree (.+)/.exec(record)?.[1] ?? "",
      branch: /^branch refs\/heads\/(.+)/m.exec(record)?.[1] ?? null,
    }))
    .filter(({ path }) => statOf(path) !== null);
}

function agesFile({ ages_file }: Config): string {
  return ages_file ? userPath(homeDir(), ages_file) : join(ensureStateDir(), "worktree-ages.tsv");
}

/** The date on which each worktree was first seen, by path. */
export function firstSeen(config: Config): Map<string, string> {
  const rows = (readText(agesFile(config)) ?? "").split("\n").map((line) => line.split("\t"));
  return new Map(rows.map(([path = "", date = ""]) => [path.trim(), date.trim()]));
}

/** Dates the worktrees that have no date yet. */
export function recordFirstSeen(worktrees: readonly Worktree[], config: Config): void {
  const file = agesFile(config);
  withLock(file, () => {
    const known = firstSeen(config);
    const rows = worktrees.filter(({ path }) => !known.has(path)).map(({ path }) => `${path}\t${localDate()}\n`);
    const lineEnd = /[^\n]$/.test(readText(file) ?? "") ? "\n" : "";
    if (rows.length > 0) Deno.writeTextFileSync(file, lineEnd + rows.join(""), { append: true });
  });
}
