// Settings, crontabs and git hooks all name one fixed path, so that only this file changes when trimwrit moves.
import { DELIMITER, dirname, join, resolve } from "@std/path";
import { selfCommand } from "../process/self.ts";
import { shellQuote } from "../shell/quote.ts";
import { readText, writeAtomic } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { ensureStateDir, stateDir, statOf } from "../store/paths.ts";
import { attempt } from "../errors.ts";

const WINDOWS = Deno.build.os === "windows";
const FILE_NAME = WINDOWS ? "trimwrit.exe" : "trimwrit";

/** The state folder as a POSIX shell finds it on any machine. It goes inside double quotes. */
export const SHELL_STATE_DIR = "${TRIMWRIT_HOME:-$HOME/.trimwrit}";

/** The path that `stableCommand` starts. It may not exist yet. */
export function launcherPath(): string {
  return join(stateDir(), "bin", FILE_NAME);
}

/** Says which program the launcher is a copy of. It is absent when the launcher is no copy. */
function originPath(): string {
  return join(stateDir(), "bin", "origin");
}

function originOf(program: string): string {
  const { size, mtime } = Deno.statSync(program);
  return `${size} ${mtime?.getTime()} ${program}\n`;
}

/** Whether the program lies in a plugin or in the cache of `npx`, whose folder an update takes away. */
function isTransient(program: string): boolean {
  return /[\\/](?:plugins[\\/]cache|_npx)[\\/]/.test(program) ||
    statOf(join(dirname(program), "..", ".claude-plugin", "plugin.json")) !== null;
}

/** The link on the PATH that leads to the program, else the program: a package manager keeps its link up to date. */
function lastingPath(program: string): string {
  const candidates = (Deno.env.get("PATH") ?? "").split(DELIMITER).map((folder) => resolve(folder, FILE_NAME));
  const ownFolder = Deno.realPathSync(dirname(launcherPath()));
  const leadsToProgram = (path: string): boolean => {
    return attempt(() => Deno.realPathSync(path) === program && Deno.realPathSync(dirname(path)) !== ownFolder) ??
      false;
  };
  return candidates.find(leadsToProgram) ?? program;
}

function placeLauncher(): void {
  const self = selfCommand();
  const program = self[0]!;
  const folder = ensureStateDir("bin");
  if (program === join(Deno.realPathSync(folder), FILE_NAME)) return;
  const copied = self.length === 1 && (WINDOWS || isTransient(program));
  if (copied && statOf(launcherPath()) && readText(originPath()) === originOf(program)) return;

  // Made beside it and renamed, since a hook may be starting the old one.
  const next = join(folder, `${FILE_NAME}.${crypto.randomUUID().slice(0, 8)}`);
  if (copied) Deno.copyFileSync(program, next);
  else if (self.length === 1) Deno.symlinkSync(lastingPath(program), next);
  else Deno.writeTextFileSync(next, `#!/bin/sh\nexec ${self.map(shellQuote).join(" ")} "$@"\n`, { mode: 0o755 });
  Deno.renameSync(next, launcherPath());
  if (copied) writeAtomic(originPath(), originOf(program));
  else if (statOf(originPath())) Deno.removeSync(originPath());
}

/**
 * The words that start trimwrit from settings, a crontab or a git hook, and still do after a plugin update. It sets up
 * the launcher: a link to the running program, or a copy when an update would take that away. A dry run uses
 * `launcherPath`.
 */
export function stableCommand(): string[] {
  withLock(join(ensureStateDir(), "launcher"), placeLauncher);
  return [launcherPath()];
}

/** Brings a launcher that is a copy up to date with the plugin that is running. */
export function refreshLauncher(): void {
  if (statOf(originPath()) && isTransient(Deno.execPath())) stableCommand();
}

export function removeLauncher(): void {
  const folder = dirname(launcherPath());
  if (!statOf(folder)) return;
  for (const { name } of [...Deno.readDirSync(folder)]) {
    if (name === FILE_NAME || name === "origin") Deno.removeSync(join(folder, name));
  }
}
