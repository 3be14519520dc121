import { basename, join } from "@std/path";
import { checkoutAt } from "../../base/git/checkout.ts";
import { git } from "../../base/git/run.ts";
import { readExact, writeAtomic } from "../../base/store/files.ts";
import { type Root, withRootLock } from "../../base/store/root.ts";

/** What git does with the ledger, which need not exist yet. `untracked` is the one that is still open. */
export type Sharing = "no-repository" | "tracked" | "ignored" | "untracked";

export async function sharingOf({ dir, ledger }: Root): Promise<Sharing> {
  if (checkoutAt(dir) === null) return "no-repository";
  const holds = async (...args: string[]): Promise<boolean> => (await git(dir, [...args, "--", ledger])).code === 0;
  if (await holds("ls-files", "--error-unmatch")) return "tracked";
  return await holds("check-ignore", "--quiet") ? "ignored" : "untracked";
}

/** Adds the ledger to `.trimwrit/.gitignore`, and returns that file's path. */
export function ignoreLedger(root: Root): string {
  const path = join(root.data, ".gitignore");
  withRootLock(root, () => {
    const text = readExact(path) ?? "";
    const end = text.includes("\r\n") ? "\r\n" : "\n";
    writeAtomic(path, `${text}${text === "" || text.endsWith("\n") ? "" : end}${basename(root.ledger)}${end}`);
  });
  return path;
}
