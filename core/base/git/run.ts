import { outputOf } from "../process/quick.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "../process/spawn.ts";

/** Git sets these for its own hooks, and they would send the call to another repository than the one asked for. */
const REDIRECTING = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"];
const READING = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none", GIT_OPTIONAL_LOCKS: "0" };

function inherited(): Record<string, string> {
  return Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => !REDIRECTING.includes(name)));
}

/** Runs git in `dir`, never asking for a password. A failure is in the result's `code`, and is not thrown. */
export function git(dir: string, args: readonly string[], options: ProcessOptions = {}): Promise<ProcessResult> {
  const env = { ...options.env ?? inherited(), GIT_TERMINAL_PROMPT: "0" };
  return runProcess(["git", "-C", dir, ...args], { ...options, env });
}

/** For reading a repository that may be anyone's: a partial clone fetches nothing, and no file monitor starts. */
export function readGit(dir: string, args: readonly string[], stdin = ""): Promise<ProcessResult> {
  const env = { ...inherited(), ...READING };
  return git(dir, ["-c", "core.fsmonitor=", ...args], { env, stdin, timeoutMs: 30_000 });
}

/** As `readGit`, for a caller that cannot wait. Null when git fails or is missing. */
export function gitOutput(dir: string, args: readonly string[]): string | null {
  return outputOf(["git", "-C", dir, "-c", "core.fsmonitor=", ...args], { ...inherited(), ...READING });
}
