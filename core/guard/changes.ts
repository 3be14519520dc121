// The files that a shell command would write, move or delete.
import { basename, dirname, join } from "@std/path";
import { entriesOf } from "../inventory/folders.ts";
import type { ShellAnalysis } from "../shell/analysis.ts";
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

/** What a script file does is left out. */
export function shellChanges({ writes }: ShellAnalysis): Change[] {
  return writes.filter(({ script }) => !script)
    .flatMap(({ path, glob, recursive }) => path ? [{ path, recursive }] : glob ? expanded(glob, recursive) : []);
}
