import { basename } from "@std/path";
import { realPath } from "../store/paths.ts";
import { checkoutAt } from "./checkout.ts";

/** A repository with its worktrees and subfolders, or a folder that is in none. Two with one name are two. */
export interface Project {
  /** The git common directory, else the folder. */
  id: string;
  /** The main checkout. */
  dir: string;
  /** For people. */
  name: string;
}

export function projectOf(path: string): Project {
  const checkout = checkoutAt(path);
  const dir = checkout ? checkout.mainTop ?? checkout.top : realPath(path);
  return { id: checkout?.commonDir ?? dir, dir, name: basename(dir) };
}
