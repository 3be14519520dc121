// Which sources are private, and where in the state folder things that derive from them are kept.
import { basename, join } from "@std/path";
import { checkoutAt } from "../git/checkout.ts";
import { gitOutput } from "../git/run.ts";
import { shortHash } from "../hash.ts";
import { memoized } from "../memo.ts";
import { isInside, realPath, stateDir } from "./paths.ts";
import type { Root } from "./root.ts";

export function isLocalName(path: string): boolean {
  return /\.local\.\w+$/i.test(basename(path));
}

/** Whether git leaves the file out. It need not exist. */
export function isIgnored(path: string): boolean {
  const top = checkoutAt(path)?.top;
  return top !== undefined && gitOutput(top, ["check-ignore", "--quiet", "--", realPath(path)]) !== null;
}

/** Whether the file is one person's: named like CLAUDE.local.md, outside the root, or ignored by git. */
export function isPrivateFile(root: Pick<Root, "dir">, path: string): boolean {
  const real = realPath(path);
  return [path, real].some(isLocalName) || !isInside(realPath(root.dir), real) || isInState(real) || isIgnored(real);
}

/** `isPrivateFile` for a caller that asks often. Git is asked once about each path. */
export function privacyIn(root: Pick<Root, "dir">): (path: string) => boolean {
  return memoized((path) => isPrivateFile(root, path));
}

export function isInState(path: string): boolean {
  return isInside(realPath(stateDir()), realPath(path));
}

/** The private counterpart of a folder of cases, laid out like it. Nothing is created. */
export function privateEvals({ evals }: Pick<Root, "evals">): string {
  return join(stateDir(), "evals", shortHash(realPath(evals)));
}
