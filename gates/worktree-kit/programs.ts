import { messageOf, Refusal } from "../../core/base/errors.ts";
import { excerpt } from "../../core/base/text.ts";
import { git } from "../../core/base/git/run.ts";
import { type ProcessOptions, runProcess } from "../../core/base/process/spawn.ts";

const TIMEOUT_MS = 600_000;

/** Git's output without its last line end. Throws a `Refusal` with git's own words when it fails. */
export async function gitOrRefuse(dir: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await git(dir, args, { timeoutMs: TIMEOUT_MS });
  if (code !== 0) throw new Refusal(`git ${args[0]} failed: ${excerpt(stderr || stdout, 300)}`);
  return stdout.replace(/\n$/, "");
}

/** Fetches the remote's default branch. Returns its name and its commit. */
export async function fetchDefault(dir: string, remote: string): Promise<{ branch: string; commit: string }> {
  const head = await gitOrRefuse(dir, "ls-remote", "--symref", remote, "HEAD");
  const branch = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(head)?.[1] ?? "main";
  const ref = `refs/remotes/${remote}/${branch}`;
  await gitOrRefuse(dir, "fetch", "--quiet", remote, `+refs/heads/${branch}:${ref}`);
  return { branch, commit: await gitOrRefuse(dir, "rev-parse", ref) };
}

/** Runs a program for at most ten minutes. Returns how it failed, or null. */
export async function failureOf(argv: readonly string[], options: ProcessOptions): Promise<string | null> {
  try {
    const { ending, code, stdout, stderr } = await runProcess(argv, { ...options, timeoutMs: TIMEOUT_MS });
    if (ending !== "exit") return `took more than ${TIMEOUT_MS / 1000} s`;
    const said = `${stdout}${stderr}`.trim().slice(-300);
    return code === 0 ? null : `exited with ${code}${said && `: ${said}`}`;
  } catch (error) {
    return `could not start: ${messageOf(error)}`;
  }
}
