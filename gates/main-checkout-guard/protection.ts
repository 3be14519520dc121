import { join } from "@std/path";
import { type Checkout, checkoutAt } from "../../core/git/checkout.ts";
import { realPath, statOf, userPath } from "../../core/store/paths.ts";

export const MARKER = ".claude/auto-worktree";

/** Whether the repository has the marker, or is one of `roots`, of which a relative one starts at `base`. */
export function optedIn({ top, mainTop, commonDir }: Checkout, roots: readonly string[], base: string): boolean {
  if ([mainTop, top].some((dir) => dir !== null && statOf(join(dir, MARKER)) !== null)) return true;
  return roots.some((root) => {
    const path = realPath(userPath(base, root));
    return path === commonDir || (statOf(path) !== null && checkoutAt(path)?.commonDir === commonDir);
  });
}
