import { basename, dirname, globToRegExp, join, relative } from "@std/path";
import { resolvedPath } from "../../core/base/git/checkout.ts";
import { MARKER } from "../../core/base/git/worktree_marker.ts";
import { attempt, ifReachable } from "../../core/base/errors.ts";
import type { ShellWrite } from "../../core/base/shell/analysis.ts";
import { isInside, statOf } from "../../core/base/store/paths.ts";
import { DESTROYS } from "./hazards.ts";
import { markerRemoval, type Violation } from "./violation.ts";
import type { Checkouts } from "./checkouts.ts";
import { withSlashes } from "../../core/base/platform.ts";

/** How many paths one git process is asked about, which keeps its command line short. */
const BATCH = 500;

/** What git keeps in its folder and cannot make again. */
const VITAL = /^(?:$|\*$|(?:HEAD|index|config|packed-refs|objects|refs|reftable|worktrees)(?:$|\/))/;

function destroys(source: string, what: string, top: string): Violation {
  const harm = `would delete ${what} of the main checkout ${top}`;
  return { class: DESTROYS.class, source, harm, remedy: "checkout" };
}

/** Why deleting without git is refused: it takes a main checkout, its history, its marker or files that it tracks. */
export async function judgeDeletions(writes: readonly ShellWrite[], checkouts: Checkouts): Promise<Violation | null> {
  const asked: { top: string; source: string; route: string }[] = [];
  for (const write of writes) {
    // `**` stands for whatever a `find` selects, which is mostly litter.
    const named = write.path ?? (write.glob?.endsWith("**") ? undefined : write.glob);
    if (write.kind !== "delete" || write.byGit || named === undefined) continue;
    const { source } = write;
    // Deleting a link leaves what it points to.
    const path = join(resolvedPath(dirname(named)), basename(named));
    const own = checkouts.session?.mainTop;
    if (own && isInside(path, own)) return destroys(source, "all", own);
    const info = ifReachable(() => Deno.lstatSync(path));
    const checkout = checkouts.at(info?.isDirectory ? path : dirname(path));
    if (!checkout?.isMain) continue;
    const { top, commonDir } = checkout;
    if (path === top) return destroys(source, "all", top);
    const marker = join(top, MARKER);
    // A name such as [user-id] makes no valid regex.
    const takesMarker = isInside(path, marker) || (write.glob && attempt(() => globToRegExp(path).test(marker)));
    if (takesMarker && statOf(marker)) return markerRemoval(source, top);
    if (isInside(commonDir, path)) {
      if (VITAL.test(withSlashes(relative(commonDir, path))) && !path.endsWith(".lock")) {
        return destroys(source, "the history", top);
      }
    } else if (!isInside(join(top, ".claude"), path) && (write.glob || info)) {
      asked.push({ top, source, route: withSlashes(relative(top, path)) });
    }
  }
  for (const group of Map.groupBy(asked, ({ top, source }) => `${top}\0${source}`).values()) {
    const { top, source } = group[0]!;
    for (let at = 0; at < group.length; at += BATCH) {
      const specs = group.slice(at, at + BATCH).flatMap(({ route }) => [`:(glob)${route}`, `:(glob)${route}/**`]);
      const [file] = (await checkouts.git.output(top, "ls-files", "-z", "--", ...specs)).split("\0", 1);
      if (file) return destroys(source, `tracked files (${file} is one)`, top);
    }
  }
  return null;
}
