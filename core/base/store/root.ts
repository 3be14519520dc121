import { join } from "@std/path";
import { Refusal } from "../errors.ts";
import { writeIfAbsent } from "./files.ts";
import { withLock } from "./lock.ts";
import { ensureStateDir, stateDir, statOf, userPath } from "./paths.ts";

/** A folder with a ledger and cases of its own: a project, or the Claude config folder. Paths are absolute. */
export interface Root {
  dir: string;
  evals: string;
  /** `.trimwrit/` */
  data: string;
  ledger: string;
  /** `<evals>/results/` */
  results: string;
}

export const DEFAULT_EVALS = "evals";

/** The root at `dir`, which must exist. Nothing is created. */
export function openRoot(dir: string, evals: string = DEFAULT_EVALS): Root {
  const base = userPath(Deno.cwd(), dir);
  if (!statOf(base)?.isDirectory) throw new Refusal(`the root ${dir} is not a folder. Check --root.`);
  return rootAt(base, evals);
}

/** The root at an absolute path, which need not exist. */
export function rootAt(base: string, evals: string = DEFAULT_EVALS): Root {
  const data = join(base, ".trimwrit");
  const cases = userPath(base, evals);
  return { dir: base, evals: cases, data, ledger: join(data, "ledger.jsonl"), results: join(cases, "results") };
}

/** Holds the root's one lock, which covers its ledger, rule files, cases and results. Calls may nest. */
export function withRootLock<T>(root: Root, work: () => T): T {
  return withLock(root.ledger, () => {
    writeIfAbsent(join(root.data, ".gitattributes"), "ledger.jsonl merge=union\n");
    writeIfAbsent(join(root.data, ".gitignore"), "*.lock\n");
    return work();
  });
}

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
