// The file by which a repository asks that work be done in worktrees.
import { dirname, join } from "@std/path";
import { isInside, realPath, statOf, userPath } from "../store/paths.ts";
import { type Checkout, checkoutAt } from "./checkout.ts";

export const MARKER = ".claude/auto-worktree";
const OFF_SWITCH = ".claude/auto-worktree-off";
export const WORKTREES = ".claude/worktrees";

function hasMarker(top: string | null | undefined): boolean {
  return Boolean(top && statOf(join(top, MARKER)));
}

/** The checkout that holds the path. A submodule counts as part of the checkout around it, unless it has the marker. */
export function owningCheckout(path: string): Checkout | null {
  const own = checkoutAt(path);
  if (own === null || !own.isMain || own.gitDir === join(own.top, ".git") || isOptedIn(own)) return own;
  const outer = checkoutAt(dirname(own.top));
  return outer && isInside(join(outer.gitDir, "modules"), own.gitDir) ? owningCheckout(outer.top) : own;
}

/** The main checkout's marker covers its worktrees. */
export function isOptedIn(checkout: Checkout | null): checkout is Checkout & { mainTop: string } {
  return hasMarker(checkout?.mainTop);
}

/** Whether this is a main checkout that edits are kept out of. */
export function isGuarded(checkout: Checkout | null): boolean {
  return isOptedIn(checkout) && checkout.isMain && statOf(join(checkout.top, OFF_SWITCH)) === null;
}

/** Whether the repository has the marker, or is one of `roots`, of which a relative one starts at `base`. */
export function isProtected({ top, mainTop, commonDir }: Checkout, roots: readonly string[], base: string): boolean {
  if (hasMarker(mainTop) || hasMarker(top)) return true;
  return roots.some((root) => {
    const path = realPath(userPath(base, root));
    return path === commonDir || (statOf(path) !== null && checkoutAt(path)?.commonDir === commonDir);
  });
}
