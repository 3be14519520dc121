// Globs as the client reads them in its settings. It loads a library, so no hook imports it.
import { SEPARATOR } from "@std/path";
import picomatch from "picomatch";
import { Refusal } from "../base/errors.ts";

/** A glob becomes a regular expression, whose time can grow steeply with each wildcard. */
const MOST_WILDCARDS = 10;
const LONGEST = 1000;

/** A test of paths: a star stays in its folder, braces expand, and dot files match. Refuses a glob past the limits. */
export function hostGlob(glob: string): (path: string) => boolean {
  if (glob.length > LONGEST || (glob.match(/\*+|\+\(/g)?.length ?? 0) > MOST_WILDCARDS) {
    throw new Refusal(`the glob ${glob.slice(0, 60)} has over ${MOST_WILDCARDS} wildcards or ${LONGEST} characters.`);
  }
  if (glob === "") return () => false;
  const matches = picomatch(glob, { dot: true });
  return (path) => matches(path.replaceAll(SEPARATOR, "/"));
}
