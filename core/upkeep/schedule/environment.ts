// What a scheduled job is given in place of the user's shell, and whether the client can work with that.
import { DELIMITER, isAbsolute, join } from "@std/path";
import * as v from "valibot";
import { isFixable } from "../../base/errors.ts";
import { excerpt } from "../../base/text.ts";
import { validateJson } from "../../base/validate.ts";
import { kindOf } from "../../base/store/folders.ts";
import { findProgram } from "../../base/process/command.ts";
import { runProcess } from "../../base/process/spawn.ts";
import { ensureStateDir, homeDir, isInside, stateDir, userPath } from "../../base/store/paths.ts";
import { EVERY_HOST } from "../../host/all_hosts.ts";
import { host } from "../../host/registry.ts";
import { PLATFORM, type Platform } from "../../base/platform.ts";

const LOGIN_TIMEOUT_MS = 30_000;

/** Named one by one, so that no secret is ever written down: even a proxy's address can hold a password. */
const CARRIED = [
  ...["USER", "LOGNAME", "LANG", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "DO_NOT_TRACK"],
  ...host.privacyVariables,
  ...PLATFORM.systemVariables,
  // Where a client on Windows finds its shell.
  ...Object.keys(Deno.env.toObject()).filter((name) => name.endsWith("_GIT_BASH_PATH")),
];

export function jobEnvironment(): Record<string, string> {
  const setAmong = (names: readonly string[]): [string, string][] =>
    names.map((name): [string, string] => [name, Deno.env.get(name) ?? ""]).filter(([, value]) => value);
  // A relative folder would name another place under the scheduler.
  const folders = (Deno.env.get("PATH") ?? "").split(DELIMITER).filter((folder) => isAbsolute(folder));
  // Every host's, since a job that missed a host would delete what that one needs. None is added: with its variable set,
  // even to the default, Claude Code looks for its login in another place.
  const moved = setAmong(EVERY_HOST.map(({ userDirVariable }) => userDirVariable));
  return {
    PATH: [...new Set(folders)].join(DELIMITER),
    HOME: homeDir(),
    TRIMWRIT_HOME: stateDir(),
    ...Object.fromEntries(moved.map(([name, folder]) => [name, userPath(Deno.cwd(), folder)])),
    ...Object.fromEntries(setAmong(CARRIED)),
  };
}

/** The names of this shell's login variables, which the job goes without. */
export function loginLeftBehind(): string[] {
  return Object.keys(Deno.env.toObject()).filter((name) => host.isLoginVariable(name) && !CARRIED.includes(name))
    .sort();
}

/** A program's full path, or null. A link is not followed, since an update of the client moves its target. */
export function locate(program: string): string | null {
  const name = /[\\/]/.test(program) ? userPath(Deno.cwd(), program) : program;
  return findProgram(name, Deno.env.get("PATH") ?? "", Deno.cwd());
}

/** The folders in or around these roots that the system keeps a scheduled job out of. */
export function guardedAmong(roots: readonly string[], home: string, platform: Platform = PLATFORM): string[] {
  const contains = (outer: string, inner: string): boolean => isInside(outer.toLowerCase(), inner.toLowerCase());
  return platform.guardedFolders.map((name) => join(home, name))
    .filter((folder) =>
      roots.some((root) => contains(folder, root) || contains(root, folder) && kindOf(folder) === "folder")
    );
}

/** Why the client has no login in this environment, or null when it has one. It makes no model call. */
export async function loginFault(claude: string, env: Record<string, string>): Promise<string | null> {
  try {
    // Away from any project, whose settings could lend a login that the job lacks.
    const options = { cwd: ensureStateDir("weekly"), env, timeoutMs: LOGIN_TIMEOUT_MS };
    const { stdout, stderr, ending } = await runProcess([claude, "auth", "status", "--json"], options);
    if (stdout.trim() === "") return `${claude} auth status gave no answer (${excerpt(stderr, 200) || ending})`;
    const { loggedIn } = validateJson(v.object({ loggedIn: v.boolean() }), stdout, `${claude} auth status`);
    return loggedIn ? null : "claude is not logged in without your shell's variables";
  } catch (error) {
    if (!isFixable(error) && !(error instanceof Deno.errors.NotFound)) throw error;
    return `the login of ${claude} cannot be checked (${error.message})`;
  }
}
