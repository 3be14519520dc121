import { join } from "@std/path";
import { ensureStateDir, stateDir } from "./paths.ts";
import { type Root, rootAt } from "./root.ts";

const FOLDER = "mined";

/**
 * The root that holds mined and imported corrections, cases and rules, of every project, until `approve` copies them
 * into one that is committed. Its rule ids start with M. Nothing is created: to write, use `ensurePrivateRoot`.
 */
export function privateRoot(): Root {
  return rootAt(join(stateDir(), FOLDER));
}

export function ensurePrivateRoot(): Root {
  return rootAt(ensureStateDir(FOLDER));
}
