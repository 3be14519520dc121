import { type ProcessOptions, type ProcessResult, runProcess } from "../process/spawn.ts";

/** Git sets these for its own hooks, and they would send the call to another repository than the one asked for. */
const REDIRECTING = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"];

/** Runs git in `dir`, never asking for a password. A failure is in the result's `code`, and is not thrown. */
export function git(
  dir: string,
  args: readonly string[],
  options: Omit<ProcessOptions, "cwd"> = {},
): Promise<ProcessResult> {
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => !REDIRECTING.includes(name));
  const env = { ...options.env ?? Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0" };
  return runProcess(["git", "-C", dir, ...args], { ...options, env });
}
