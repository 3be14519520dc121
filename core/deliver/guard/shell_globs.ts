// The files that a glob in a shell command stands for.
import { basename, dirname, join } from "@std/path";
import { entriesOf } from "../../base/store/folders.ts";
import { matchesName } from "../../base/glob.ts";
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
export function expanded(glob: string, recursive?: boolean): Change[] {
  const paths = glob.endsWith("**") ? [] : matchesOf(glob);
  return [...new Set([glob, ...paths])].map((path) => ({ path, recursive }));
}
