// What the user has allowed to run programs. It is kept outside every repository, so a clone cannot bring its own.
import * as v from "valibot";
import { sha256 } from "./hash.ts";
import { StateLog } from "./store/state_log.ts";
import { localStamp } from "./time.ts";
import { realPath } from "./store/paths.ts";

/** Content that can run a program. */
export interface Trustable {
  /** What the user knows it by: a path or a case name. */
  name: string;
  /** What it can do, such as `may use Bash`. */
  why: string;
  /** Changes whenever the content does. */
  digest: string;
}

/** A damaged line grants nothing, which is the safe reading. */
const GRANTS = new StateLog("trust.jsonl", v.object({ hash: v.string() }), "hash");

/** The same words can run other code in another repository, so trust holds for one folder. */
function hashOf(dir: string, { name, digest }: Trustable): string {
  return sha256(JSON.stringify([realPath(dir), name, digest]));
}

/** The items of the project at `dir` that have not been trusted as they are now, each once. */
export function untrusted(dir: string, items: readonly Trustable[]): Trustable[] {
  if (items.length === 0) return [];
  const granted = GRANTS.read();
  const byHash = new Map(items.map((item) => [hashOf(dir, item), item]));
  return [...byHash].filter(([hash]) => !granted.has(hash)).map(([, item]) => item);
}

export function grantTrust(dir: string, items: readonly Trustable[]): void {
  const stamp = { at: localStamp(), root: realPath(dir) };
  GRANTS.append(items.map((item) => ({ ...stamp, name: item.name, hash: hashOf(dir, item) })));
}
