// Settings, crontabs and git hooks all name one fixed path, so that only this file changes when trimwrit moves.
import { DELIMITER, dirname, join, resolve } from "@std/path";
import manifest from "../../../deno.json" with { type: "json" };
import { outputOf } from "../process/quick.ts";
import { selfCommand } from "../process/self.ts";
import { shellQuote } from "../shell/quote.ts";
import { readText, writeAtomic } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { ensureStateDir, realPath, stateDir, statOf } from "../store/paths.ts";
import { attempt, Refusal } from "../errors.ts";
import { PLATFORM } from "../platform.ts";

const FILE_NAME = `trimwrit${PLATFORM.exe}`;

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

function stampOf(program: string): string {
  const { size, mtime } = Deno.statSync(program);
  return `${size} ${mtime?.getTime()} ${program}`;
}

/** Version 1.0.0 wrote the stamp alone. */
function readOrigin(): { stamp: string; program: string; version: string } | null {
  const [stamp, version = ""] = readText(originPath())?.split("\n") ?? [];
  return stamp ? { stamp, program: stamp.split(" ").slice(2).join(" "), version } : null;
}

function isInPlugin(program: string): boolean {
  return /[\\/]plugins[\\/]cache[\\/]/.test(program) ||
    statOf(join(dirname(program), "..", ".claude-plugin", "plugin.json")) !== null;
}

/** Whether the program lies in a plugin or a package manager's folder, which an update or a removal takes away. */
export function isManaged(program: string): boolean {
  return /[\\/](?:node_modules|_npx|Cellar|\.bun[\\/]install|nix[\\/]store|(?:mise|\.asdf)[\\/]installs)[\\/]/
    .test(program) || isInPlugin(program);
}

/** Whether the program is the launcher itself, and so a copy. */
export function isLauncher(program: string): boolean {
  return program === join(realPath(dirname(launcherPath())), FILE_NAME);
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

/** The new launcher is made beside the old one and renamed, since a hook may be starting that. */
function replaceLauncher(make: (path: string) => void): void {
  const next = `${launcherPath()}.${crypto.randomUUID().slice(0, 8)}${PLATFORM.exe}`;
  try {
    make(next);
    // Windows lets a running program be renamed, and not replaced.
    if (!PLATFORM.posix && statOf(launcherPath())) Deno.renameSync(launcherPath(), `${launcherPath()}.old`);
    Deno.renameSync(next, launcherPath());
  } finally {
    attempt(() => Deno.removeSync(next));
  }
}

/** A program that an upgrade has only half written does not start, and the launcher then stays as it is. */
function copyFrom(program: string): void {
  const stamp = stampOf(program);
  if (statOf(launcherPath()) && readOrigin()?.stamp === stamp) return;
  let version = "";
  replaceLauncher((next) => {
    Deno.copyFileSync(program, next);
    version = /^trimwrit (\S+)/.exec(outputOf([next, "--version"], {}) ?? "")?.[1] ?? "";
    if (!version) throw new Refusal(`the copy of ${program} in ${dirname(next)} does not start.`);
  });
  writeAtomic(originPath(), `${stamp}\n${version}\n`);
}

function placeLauncher(): void {
  const self = selfCommand();
  const program = self[0]!;
  ensureStateDir("bin");
  if (isLauncher(program)) return;
  if (self.length === 1 && (!PLATFORM.posix || isManaged(program))) return copyFrom(lastingPath(program));
  replaceLauncher((next) => {
    if (self.length === 1) Deno.symlinkSync(lastingPath(program), next);
    else Deno.writeTextFileSync(next, `#!/bin/sh\nexec ${self.map(shellQuote).join(" ")} "$@"\n`, { mode: 0o755 });
  });
  if (statOf(originPath())) Deno.removeSync(originPath());
}

/**
 * The words that start trimwrit from settings, a crontab or a git hook, and still do after an update. It sets up
 * the launcher: a link to the running program, or a copy when an update would take that away. A dry run uses
 * `launcherPath`.
 */
export function stableCommand(): string[] {
  withLock(join(ensureStateDir(), "launcher"), placeLauncher);
  return [launcherPath()];
}

/**
 * Has a launcher that is a copy follow an upgrade. The copy itself looks at the program that it came from. Any other
 * trimwrit takes its place when it is newer, or is the plugin that it came from. On a failure the old copy goes on.
 */
export function refreshLauncher(): void {
  attempt(() => {
    const [origin, [program = "", ...script]] = [readOrigin(), selfCommand()];
    if (!origin || script.length > 0) return;
    if (isLauncher(program)) {
      if (!statOf(origin.program) || stampOf(origin.program) === origin.stamp) return;
      return withLock(join(stateDir(), "launcher"), () => copyFrom(origin.program));
    }
    const isNewer = manifest.version.localeCompare(origin.version, "en", { numeric: true }) > 0;
    if (isNewer || (isInPlugin(program) && isInPlugin(origin.program))) stableCommand();
  });
}

export function removeLauncher(): void {
  const folder = dirname(launcherPath());
  if (!statOf(folder)) return;
  for (const { name } of [...Deno.readDirSync(folder)]) {
    if (name.startsWith(FILE_NAME) || name === "origin") Deno.removeSync(join(folder, name));
  }
}
