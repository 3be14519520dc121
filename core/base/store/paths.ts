import { basename, dirname, isAbsolute, join, relative, resolve, SEPARATOR } from "@std/path";
import { attempt, inSandbox, Refusal } from "../errors.ts";

/** The user's home folder. */
export function homeDir(): string {
  const home = Deno.env.get("HOME") || Deno.env.get("USERPROFILE");
  if (!home) throw new Refusal("HOME is not set. Set it to your home folder.");
  return home;
}

/** The private, per-machine state folder. It may not exist yet: see `ensureStateDir`. */
export function stateDir(): string {
  return resolve(Deno.env.get("TRIMWRIT_HOME") || join(homeDir(), ".trimwrit"));
}

/** Creates a folder under the state folder, readable by the user alone, and returns its path. */
export function ensureStateDir(...parts: string[]): string {
  const path = join(stateDir(), ...parts);
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** The absolute form of a path that a user typed: `~` is home, and a relative one starts at `base`. */
export function userPath(base: string, path: string): string {
  return /^~(?:$|[\\/])/.test(path) ? join(homeDir(), path.slice(1)) : resolve(base, path);
}

/** Whether `path` is `folder` or lies under it. Both are absolute; links are not followed. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${SEPARATOR}`) && !isAbsolute(route);
}

/** The form that is shown and stored: relative to `base`, else `~/...`, else absolute. `userPath` undoes it. */
export function displayPath(base: string, path: string): string {
  const portable = (route: string): string => route.replaceAll(SEPARATOR, "/");
  // A folder that is really named ~ must not be read back as home.
  if (isInside(base, path)) return portable(relative(base, path)).replace(/^~(?=\/|$)/, "./~") || ".";
  return isInside(homeDir(), path) ? `~/${portable(relative(homeDir(), path))}` : path;
}

/** `~`, `~/...` or absolute. */
export function fromHome(path: string): string {
  return isInside(homeDir(), path) ? `~/${displayPath(homeDir(), path)}`.replace(/^~\/\.$/, "~") : path;
}

/** Whether the error says that nothing is at the path. */
export function isMissing(error: unknown): boolean {
  return error instanceof Deno.errors.NotFound || (error as { code?: string })?.code === "ENOTDIR";
}

/** What `work` gives, or null when the path that it needs is missing. */
export function unlessMissing<T>(work: () => T): T | null {
  try {
    return work();
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
}

/** What is at the path, links followed, or null. */
export function statOf(path: string): Deno.FileInfo | null {
  const info = unlessMissing(() => Deno.statSync(path));
  // The sandbox puts a device where a settings file or folder is missing, so that none can be made.
  return info?.isCharDevice && inSandbox() && !path.startsWith("/dev/") ? null : info;
}

/** What is at the path, links not followed, or null. */
export function lstatOf(path: string): Deno.FileInfo | null {
  return unlessMissing(() => Deno.lstatSync(path));
}

/** As `statOf`, where a path that cannot be looked at is as good as missing. */
export function lookAt(path: string): Deno.FileInfo | null {
  return attempt(() => statOf(path)) ?? null;
}

/** Where a write to the path would go: every link resolved, even when the file or its folder is not there yet. */
export function realPath(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch (error) {
    if (!isMissing(error) || dirname(path) === path) throw error;
  }
  const folder = realPath(dirname(path));
  const target = attempt(() => Deno.readLinkSync(path));
  return target === undefined ? join(folder, basename(path)) : realPath(resolve(folder, target));
}
