// The units as they were last listed, so that an edited one keeps its id before it is ever in the ledger.
import { join } from "@std/path";
import * as v from "valibot";
import { sha256 } from "../../base/hash.ts";
import { readExact, writeAtomic } from "../../base/store/files.ts";
import { ensureStateDir, realPath, stateDir } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { type Known, PRINT } from "./sighting.ts";

const FOLDER = "units";
const CACHE = v.array(v.object({ ...PRINT.entries, id: v.string(), file: v.string(), text: v.string() }));

function cachePath(root: Root): string {
  return join(stateDir(), FOLDER, `${sha256(realPath(root.dir)).slice(0, 16)}.json`);
}

/** Empty when it is missing or unreadable. */
export function readCache(root: Root): Known[] {
  try {
    return v.parse(CACHE, JSON.parse(readExact(cachePath(root)) ?? "[]"));
  } catch {
    return [];
  }
}

export function writeCache(root: Root, units: readonly Known[]): void {
  try {
    ensureStateDir(FOLDER);
    writeAtomic(cachePath(root), JSON.stringify(units));
  } catch {
    // Without it, ids still come from the ledger and from the words.
  }
}
