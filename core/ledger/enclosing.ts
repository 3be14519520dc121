import { dirname } from "@std/path";
import { checkoutAt } from "../git/checkout.ts";
import { realPath, stateDir, statOf } from "../store/paths.ts";
import { openRoot, type Root } from "../store/root.ts";

/** For a root that has no ledger yet, the nearest folder above it that has one. It looks no further than its checkout. */
export function enclosingRoot(root: Root): string | null {
  if (statOf(root.ledger)) return null;
  const top = checkoutAt(root.dir)?.top;
  for (let dir = realPath(root.dir); dir !== top && dir !== dirname(dir);) {
    dir = dirname(dir);
    const { data, ledger } = openRoot(dir);
    // The state folder has the same name, and does not make the home folder a project.
    if (statOf(ledger) && data !== realPath(stateDir())) return dir;
  }
  return null;
}
