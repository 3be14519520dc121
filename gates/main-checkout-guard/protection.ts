import { type Checkout, checkoutAt } from "../../core/base/git/checkout.ts";
import { hasMarker } from "../../core/base/git/worktree_marker.ts";
import { realPath, statOf, userPath } from "../../core/base/store/paths.ts";

/** Whether the repository has the marker, or is one of `roots`, of which a relative one starts at `base`. */
export function optedIn({ top, mainTop, commonDir }: Checkout, roots: readonly string[], base: string): boolean {
  if (hasMarker(mainTop) || hasMarker(top)) return true;
  return roots.some((root) => {
    const path = realPath(userPath(base, root));
    return path === commonDir || (statOf(path) !== null && checkoutAt(path)?.commonDir === commonDir);
  });
}
