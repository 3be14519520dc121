import { Refusal } from "../../core/base/errors.ts";
import { count, excerpt } from "../../core/base/text.ts";
import { DAY_MS, localDate } from "../../core/base/time.ts";
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { git } from "../../core/base/git/run.ts";
import type { GateTask } from "../kit/gate.ts";
import { gitOrRefuse } from "./programs.ts";
import type { Config } from "./gate.ts";
import { firstSeen, linkedWorktrees } from "./worktrees.ts";

function age(date: string = ""): string {
  const days = Math.round((Date.parse(localDate()) - Date.parse(date)) / DAY_MS);
  return Number.isNaN(days) ? "age unknown" : `${count(days, "day")} old`;
}

async function commits(dir: string, tip: string, base: string): Promise<string> {
  const beyond = async (others: string): Promise<string> => {
    const { code, stdout } = await git(dir, ["rev-list", "--count", tip, "--not", others, "--"]);
    return code === 0 ? stdout.trim() : "unknown";
  };
  return `commits: ${await beyond("--remotes")} unpushed, ${await beyond(base)} unmerged`;
}

async function files(dir: string): Promise<string[]> {
  const status = await gitOrRefuse(dir, "status", "--porcelain", "--untracked-files=normal", "--ignored");
  const groups = Map.groupBy(status.split("\n").filter(Boolean), (line) => line.startsWith("!!") ? "ignored" : "dirty");
  return [...groups].map(([kind, lines]) =>
    `${kind} (${lines.length}): ${excerpt(lines.map((line) => line.slice(3)).join(", "), 200)}`
  );
}

/** Changes nothing and fetches nothing: the remote is taken as it was last seen. */
const report: GateTask<Config> = async ({ config, projectDir, say }) => {
  const checkout = checkoutAt(projectDir);
  if (checkout === null) throw new Refusal(`${projectDir} is not in a git repository. Run this in one.`);
  const remotes = `refs/remotes/${config.remote}/`;
  const head = await git(checkout.top, ["symbolic-ref", "--quiet", `${remotes}HEAD`]);
  const main = head.stdout.trim().slice(remotes.length) || "main";
  const [worktrees, dates] = [await linkedWorktrees(checkout.top), firstSeen(config)];
  if (worktrees.length === 0) say("no linked worktree.");
  for (const { path, branch } of worktrees) {
    say(`${path} (${branch ?? "no branch"}, ${age(dates.get(path))})`);
    for (const line of [await commits(path, "HEAD", remotes + main), ...await files(path)]) say(`  ${line}`);
  }
  const inMain = checkoutAt(checkout.mainTop ?? checkout.top)?.branch;
  const inUse = new Set([main, inMain, ...worktrees.map(({ branch }) => branch)]);
  const branches = await gitOrRefuse(checkout.top, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads");
  for (const branch of branches.split("\n").filter((name) => name !== "" && !inUse.has(name))) {
    say(`branch ${branch} has no worktree; ${await commits(checkout.top, `refs/heads/${branch}`, remotes + main)}`);
  }
};

export default report;
