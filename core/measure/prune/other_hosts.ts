// A verdict is about one host. A line that others load too needs theirs as well, unless the user has named one.
import { realPath } from "../../base/store/paths.ts";
import { harnessAt } from "../../host/harness/harness.ts";
import { isInUse } from "../../host/in_use.ts";
import { host, HOST_NAMES, hostNamed, isHostChosen, withHost } from "../../host/registry.ts";
import type { Placed } from "../../rules/files/rule_files.ts";

const HOSTS = await Promise.all(HOST_NAMES.map(hostNamed));

function filesLoaded(dir: string): Set<string> {
  const { pieces, others } = harnessAt(dir);
  return new Set([...pieces, ...others].filter(({ hidden }) => !hidden).map(({ path }) => realPath(path)));
}

/** Tells why another host needs a rule to stay, or null. `removable` gives the ids that the current host's runs let go. */
export function otherHostsOf(dir: string, removable: () => string[]): (placed: Placed) => string | null {
  const others = isHostChosen() ? [] : HOSTS.filter((other) => other.name !== host.name && isInUse(other, dir));
  const [files, ids] = [new Map<string, Set<string>>(), new Map<string, string[]>()];
  return ({ file, rule }) => {
    const needing = others.find((other) => {
      if (!files.has(other.name)) files.set(other.name, withHost(other, () => filesLoaded(dir)));
      if (!files.get(other.name)!.has(realPath(file.path))) return false;
      if (!ids.has(other.name)) ids.set(other.name, withHost(other, removable));
      return !ids.get(other.name)!.includes(rule.id);
    });
    if (!needing) return null;
    return `${needing.title} loads ${file.name} too, and no confirmed runs show it inert there; measure with ` +
      `--host ${needing.name}, or pass --host ${host.name} if only ${host.title} counts`;
  };
}
