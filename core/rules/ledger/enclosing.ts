import { dirname } from "@std/path";
import { checkoutAt } from "../../base/git/checkout.ts";
import { displayPath, homeDir, realPath, stateDir, statOf } from "../../base/store/paths.ts";
import { openRoot, type Root } from "../../base/store/root.ts";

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

/** The root whose rules reach this folder: the nearest with a ledger, or else the top of the repository. */
export function projectRoot(root: Root): Root {
  const dir = statOf(root.ledger) ? null : enclosingRoot(root) ?? checkoutAt(root.dir)?.top;
  // A home folder that is kept in git is not the project of everything under it.
  if (!dir || dir === realPath(root.dir) || dir === realPath(homeDir())) return root;
  return openRoot(dir, displayPath(root.dir, root.evals));
}
