// Every host, ready for `withHost`, and those in use. Importing this loads each one's parts, so keep it off a frequent
// hook's path.
import { join } from "@std/path";
import { ifReachable } from "../base/errors.ts";
import { realPath, statOf } from "../base/store/paths.ts";
import { foldersDownTo } from "./harness/piece.ts";
import type { Host, HostName } from "./host.ts";
import { HOST_NAMES, hostNamed } from "./registry.ts";

const hosts: Host[] = [];
// One at a time: Deno can panic when modules that await at their top level are imported together.
for (const name of HOST_NAMES) hosts.push(await hostNamed(name));

export const EVERY_HOST: readonly Host[] = hosts;

function holds(dir: string, paths: readonly string[]): boolean {
  return paths.some((path) => ifReachable(() => statOf(join(dir, path))));
}

export function isInUse({ signs, userDir }: Host, projectDir: string): boolean {
  return foldersDownTo(realPath(projectDir)).some((folder) => holds(folder, signs.project)) ||
    holds(userDir(), signs.user);
}

/**
 * The hosts that this project or the user has, Claude Code first. With no sign of any it is Claude Code. `named`, the
 * value of `--host`, is the whole answer when given.
 */
export function hostsInUse(projectDir: string, named?: HostName): Host[] {
  const found = EVERY_HOST.filter((each) => named ? each.name === named : isInUse(each, projectDir));
  return found.length > 0 ? found : EVERY_HOST.slice(0, 1);
}
