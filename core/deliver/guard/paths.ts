// Path globs, read much as in .gitignore.
import { basename, isAbsolute, join, relative } from "@std/path";
import { globReaches } from "../../base/glob.ts";
import { checkoutAt, resolvedPath } from "../../base/git/checkout.ts";
import { isInside, userPath } from "../../base/store/paths.ts";
import { PLATFORM } from "../../base/platform.ts";

/** A file that a call would change. */
export interface Change {
  /** Absolute. */
  path: string;
  /** Set when it is a folder that goes with all that it holds. */
  recursive?: boolean;
}

function namesOf(path: string): string[] {
  const folded = PLATFORM.ignoresCase ? path.toLowerCase().replaceAll("\\", "/") : path;
  return folded.split("/").filter((name) => name !== "" && name !== ".");
}

/** Whether the glob names the path or a folder above it, or else, for a recursive change, something inside it. */
function fits(glob: string, path: string, recursive: boolean): boolean {
  return globReaches(namesOf(glob), namesOf(path), recursive);
}

/** The folders that the glob starts at for this path: the rule's own, and the same folder in another worktree. */
function basesFor(path: string, base: string | null, projectDir: string): string[] {
  const checkout = checkoutAt(path);
  if (base === null) return [resolvedPath(projectDir), ...checkout ? [checkout.top] : []];
  const home = checkoutAt(base);
  return home && home.commonDir === checkout?.commonDir ? [join(checkout.top, relative(home.top, base))] : [base];
}

/** Whether the glob covers the change, by its own path or through a link. `base` is null for a global rule. */
export function covers(glob: string, change: Change, base: string | null, projectDir: string): boolean {
  const { recursive = false } = change;
  return [...new Set([change.path, resolvedPath(change.path)])].some((path) => {
    if (isAbsolute(glob) || glob.startsWith("~/")) return fits(userPath(projectDir, glob), path, recursive);
    const anywhere = !glob.slice(0, -1).includes("/");
    const routes = basesFor(path, base, projectDir).filter((dir) => isInside(dir, path))
      .map((dir) => relative(dir, path));
    if (anywhere && base === null) routes.push(basename(path));
    return routes.some((route) => fits(anywhere ? `**/${glob}` : glob, route, recursive));
  });
}
