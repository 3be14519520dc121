// Reads commits from git, in forms that neither a file's name nor the user's settings can disturb.
import { Refusal } from "../../../base/errors.ts";
import { oneLine } from "../../../base/text.ts";
import { git } from "../../../base/git/run.ts";
import type { Change } from "./links.ts";

export type Changed = Pick<Change, "path" | "type" | "from">;

export interface Commit {
  hash: string;
  subject: string;
  author: string;
  at: string;
  /** Of a merge, only the files that differ from every parent. */
  changes: Changed[];
  /** What made it, in the reflog's words, such as `commit (amend)`. `commit` when there is no reflog. */
  action: string;
  /** Where HEAD was before. */
  previous: string | null;
}

const HISTORY_COMMITS = 300;
const TYPES: Record<string, Change["type"]> = { A: "add", D: "delete" };
const LOG = ["log", "-z", "--no-show-signature", "--no-notes", "--no-color", "--encoding=UTF-8"];

/** Git's output. A failure is a `Refusal` with git's own words. */
export async function askGit(dir: string, args: string[], signal?: AbortSignal, stdin?: string): Promise<string> {
  const { ending, code, stdout, stderr } = await git(dir, args, { signal, stdin });
  if (ending !== "exit") throw new Refusal(`git ${args[0]} took too long.`);
  if (code !== 0) throw new Refusal(`git ${args[0]} failed: ${oneLine(stderr)}`);
  return stdout;
}

/** The output of `--name-status -z`, as one list for each commit hash in it. */
function parseChanges(output: string): Changed[][] {
  const commits: Changed[][] = [];
  const words = output.split("\0");
  for (let at = 0; at < words.length - 1;) {
    const status = words[at++]!;
    if (status.length >= 40) commits.push([]);
    else if (/^R\d/.test(status)) commits.at(-1)!.push({ type: "rename", from: words[at++]!, path: words[at++]! });
    else commits.at(-1)!.push({ type: TYPES[status[0]!] ?? "modify", path: words[at++]! });
  }
  return commits;
}

async function changesOf(dir: string, hashes: string, options: string[], signal?: AbortSignal): Promise<Changed[][]> {
  const args = ["diff-tree", "--stdin", "-r", "-z", "--root", "--name-status", ...options];
  return parseChanges(await askGit(dir, args, signal, hashes));
}

export async function readHeadCommit(dir: string, signal: AbortSignal): Promise<Commit> {
  const [head, reflog] = await Promise.all([
    askGit(dir, [...LOG, "-1", "--format=%H%x00%an%x00%at%x00%s", "HEAD", "--"], signal),
    git(dir, [...LOG, "-2", "--walk-reflogs", "--format=%H%x00%gs", "HEAD", "--"], { signal }),
  ]);
  const [hash = "", author = "", seconds, subject = ""] = head.split("\0");
  const [logged, message = "", previous] = reflog.stdout.split("\0");
  const [changes = []] = await changesOf(dir, `${hash}\n`, ["-c", "-M"], signal);
  const action = logged === hash ? message.split(":", 1)[0]! : "commit";
  const at = new Date(Number(seconds) * 1000).toISOString();
  return { hash, subject, author, at, changes, action, previous: previous || null };
}

/** What the latest commits changed, newest first. Only exact renames are seen, so that no file has to be read. */
export async function recentChanges(dir: string, signal?: AbortSignal): Promise<Changed[][]> {
  const args = ["rev-list", "--no-merges", "--ignore-missing", `--max-count=${HISTORY_COMMITS}`, "HEAD", "--"];
  return changesOf(dir, await askGit(dir, args, signal), ["-M100%"], signal);
}
