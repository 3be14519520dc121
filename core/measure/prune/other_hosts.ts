// A verdict is about one host. A line that others load too needs theirs as well, unless the user has named one.
import { memoized } from "../../base/memo.ts";
import { realPath, userPath } from "../../base/store/paths.ts";
import { EVERY_HOST, isInUse } from "../../host/all_hosts.ts";
import { harnessAt } from "../../host/harness/harness.ts";
import { host, isHostChosen, withHost } from "../../host/registry.ts";
import type { Placed } from "../../rules/files/rule_files.ts";

function filesLoaded(dir: string): Set<string> {
  const { pieces, others } = harnessAt(dir);
  return new Set([...pieces, ...others].filter(({ hidden }) => !hidden).map(({ path }) => realPath(path)));
}

/** Tells why another host needs a rule to stay, or null. `removable` gives the ids that the current host's runs let go. */
export function otherHostsOf(dir: string, removable: () => string[]): (placed: Placed) => string | null {
  const others = isHostChosen() ? [] : EVERY_HOST.filter((other) => other.name !== host.name && isInUse(other, dir));
  const filesOf = memoized((other: typeof others[number]) => withHost(other, () => filesLoaded(dir)));
  const removableOn = memoized((other: typeof others[number]) => withHost(other, removable));
  return ({ file, rule }) => {
    // A deferred rule's own file is loaded by none, but each that loads its trigger line reads it.
    const name = rule.details.trigger_in || file.name;
    const paths = [file.path, userPath(dir, name)].map((path) => realPath(path));
    const needing = others.find((other) =>
      paths.some((path) => filesOf(other).has(path)) && !removableOn(other).includes(rule.id)
    );
    if (!needing) return null;
    return `${needing.title} loads ${name} too, and no confirmed runs show it inert there; measure with ` +
      `--host ${needing.name}, or pass --host ${host.name} if only ${host.title} counts`;
  };
}
