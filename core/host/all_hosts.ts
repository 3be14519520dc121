// Every host, ready for `withHost`, and those in use. Importing this loads each one's parts, so keep it off a frequent
// hook's path.
import { dirname, join } from "@std/path";
import { ifReachable } from "../base/errors.ts";
import { checkoutAt } from "../base/git/checkout.ts";
import { isInside, realPath, statOf } from "../base/store/paths.ts";
import type { Host, HostName } from "./host.ts";
import { HOST_NAMES, hostNamed } from "./registry.ts";

const hosts: Host[] = [];
// One at a time: Deno can panic when modules that await at their top level are imported together.
for (const name of HOST_NAMES) hosts.push(await hostNamed(name));

export const EVERY_HOST: readonly Host[] = hosts;

/** This folder, and those above it in its repository. */
function upToTop(dir: string): string[] {
  const top = realPath(checkoutAt(dir)?.top ?? dir);
  const folders = [dir];
  for (let at = dir; at !== top && isInside(top, at);) folders.push(at = dirname(at));
  return folders;
}

function holds(dir: string, paths: readonly string[]): boolean {
  return paths.some((path) => ifReachable(() => statOf(join(dir, path))));
}

export function isInUse({ signs, userDir }: Host, projectDir: string, user: boolean = true): boolean {
  return upToTop(realPath(projectDir)).some((folder) => holds(folder, signs.project)) ||
    (user && holds(userDir(), signs.user));
}

/**
 * The hosts that this project or the user has, Claude Code first. With no sign of any it is Claude Code. `named`, the
 * value of `--host`, is the whole answer when given. `user: false` goes by the project alone.
 */
export async function hostsInUse(
  projectDir: string,
  { named, user = true }: { named?: HostName; user?: boolean } = {},
): Promise<Host[]> {
  if (named) return [await hostNamed(named)];
  const found = EVERY_HOST.filter((each) => isInUse(each, projectDir, user));
  return found.length > 0 ? found : EVERY_HOST.slice(0, 1);
}
