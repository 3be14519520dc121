// The caches of a project's decisions. A hook loads this, so keep its imports light.
import { join } from "@std/path";
import { isSystemError } from "../../../base/errors.ts";
import type { Project } from "../../../base/git/project.ts";
import { DamagedTable, pack, type Table, unpack, withTable, writeTable } from "../../../base/search/table.ts";
import { statOf } from "../../../base/store/paths.ts";
import { linksPath, memoryFolder, plansPath } from "../../paths.ts";

/** Something to tell the agent. The id changes when there is something new to say. */
export interface Recalled {
  id: string;
  text: string;
}

/** Raise it when the entries or their wording change. */
const FORMAT = 1;

/** Reads a cache. Undefined when it is missing or damaged. */
export function fromCache<T>(path: string, read: (table: Table) => T): T | undefined {
  try {
    return statOf(path) ? withTable(path, read) : undefined;
  } catch (error) {
    if (error instanceof DamagedTable || isSystemError(error)) return undefined;
    throw error;
  }
}

/** Replaces a cache in the project's memory folder. */
export function writeCache(project: Project, name: string, entries: ReadonlyMap<string, Uint32Array>): void {
  Deno.mkdirSync(memoryFolder(project), { recursive: true, mode: 0o700 });
  writeTable(join(memoryFolder(project), name), entries);
}

/** Reads the cache, which is built again when it is stale or damaged. Undefined when no plan was ever approved. */
export async function withDecisions<T>(project: Project, read: (table: Table) => T): Promise<T | undefined> {
  const plans = statOf(plansPath(project.id));
  if (plans === null) return undefined;
  const stamp = [FORMAT, plans.size, plans.mtime?.getTime(), statOf(linksPath(project))?.size].join(" ");
  const name = "decisions.index";
  const cached = fromCache(
    join(memoryFolder(project), name),
    (table) => unpack(table, "@stamp") === stamp ? { value: read(table) } : undefined,
  );
  if (cached) return cached.value;
  const entries = (await import("./entries.ts")).entriesOf(project).set("@stamp", pack(stamp));
  try {
    writeCache(project, name, entries);
  } catch (error) {
    // With a full or read-only disk the decisions still arrive, only more slowly.
    if (!isSystemError(error)) throw error;
  }
  return read(entries);
}
