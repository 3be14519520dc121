// What the user has allowed to run programs. It is kept outside every repository, so a clone cannot bring its own.
import { join } from "@std/path";
import * as v from "valibot";
import { sha256 } from "./hash.ts";
import { localStamp } from "./time.ts";
import { appendJsonl, readJsonl } from "./store/jsonl.ts";
import { ensureStateDir, realPath, stateDir } from "./store/paths.ts";

/** Content that can run a program. */
export interface Trustable {
  /** What the user knows it by: a path or a case name. */
  name: string;
  /** What it can do, such as `may use Bash`. */
  why: string;
  /** Changes whenever the content does. */
  digest: string;
}

const FILE = "trust.jsonl";
const Grant = v.object({ hash: v.string() });

/** The same words can run other code in another repository, so trust holds for one folder. */
function hashOf(dir: string, { name, digest }: Trustable): string {
  return sha256(JSON.stringify([realPath(dir), name, digest]));
}

/** The items of the project at `dir` that have not been trusted as they are now, each once. */
export function untrusted(dir: string, items: readonly Trustable[]): Trustable[] {
  if (items.length === 0) return [];
  // A damaged line grants nothing, which is the safe reading.
  const granted = new Set(Array.from(readJsonl(join(stateDir(), FILE), Grant, () => {}), ({ hash }) => hash));
  const byHash = new Map(items.map((item) => [hashOf(dir, item), item]));
  return [...byHash].filter(([hash]) => !granted.has(hash)).map(([, item]) => item);
}

export function grantTrust(dir: string, items: readonly Trustable[]): void {
  const at = localStamp();
  const rows = items.map((item) => ({ at, root: realPath(dir), name: item.name, hash: hashOf(dir, item) }));
  appendJsonl(join(ensureStateDir(), FILE), rows);
}
