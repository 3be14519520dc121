// The files that a shell command would write, move or delete.
import { basename, dirname, join, resolve } from "@std/path";
import { readGitCall } from "../git/call.ts";
import { isOn, optionsOf } from "../git/verbs.ts";
import { entriesOf, kindOf } from "../inventory/folders.ts";
import type { ShellAnalysis, ShellCommand } from "../shell/analysis.ts";
import { matchesName } from "../shell/wildcard.ts";
import type { Change } from "./paths.ts";

const WILDCARD = /[*?[]/;
const MOST_MATCHES = 1000;

/** What the shell would put in place of an absolute glob now. */
function matchesOf(glob: string): string[] {
  if (!WILDCARD.test(glob)) return [glob];
  const pattern = basename(glob);
  return matchesOf(dirname(glob))
    .flatMap((dir) => (entriesOf(dir) ?? []).flatMap(({ name }) => matchesName(pattern, name) ? [join(dir, name)] : []))
    .slice(0, MOST_MATCHES);
}

/** The glob itself too, since the command may first create what it matches. */
function expanded(glob: string, recursive?: boolean): Change[] {
  const paths = glob.endsWith("**") ? [] : matchesOf(glob);
  return [...new Set([glob, ...paths])].map((path) => ({ path, recursive }));
}

function byGit(command: ShellCommand): Change[] {
  const call = readGitCall(command);
  if (call?.verb !== "rm" && call?.verb !== "mv") return [];
  const options = optionsOf(call);
  if (isOn(options, "--dry-run", "-n") || isOn(options, "--cached")) return [];
  return call.places.flatMap((place) => {
    if (place === null) return [];
    const paths = options.operands.map(({ text }) => resolve(place.dir, text));
    const to = call.verb === "mv" ? paths.pop() : undefined;
    const gone = paths.flatMap((path) => expanded(path, true));
    if (to === undefined) return gone;
    const arrivals = kindOf(to) === "folder" ? gone.map(({ path }) => join(to, basename(path))) : [to];
    return [...gone, ...arrivals.map((path) => ({ path }))];
  });
}

/** What a script file does is left out. */
export function shellChanges({ writes, commands }: ShellAnalysis): Change[] {
  return [
    ...writes.filter(({ script }) => !script)
      .flatMap(({ path, glob, recursive }) => path ? [{ path, recursive }] : glob ? expanded(glob, recursive) : []),
    ...commands.filter(({ script }) => !script).flatMap(byGit),
  ];
}
