// The cache of a project's decisions. A hook loads this, so keep its imports light.
import { join } from "@std/path";
import type { Project } from "../../../base/git/project.ts";
import { pack, type Table, unpack, withTable, writeTable } from "../../../base/search/table.ts";
import { statOf } from "../../../base/store/paths.ts";
import { readCache, stampsOf, writeCache } from "../../../base/store/cache.ts";
import { linksPath, memoryFolder, plansPath } from "../../paths.ts";

/** Something to tell the agent. The id changes when there is something new to say. */
export interface Recalled {
  id: string;
  text: string;
}

/** Raise it when the entries or their wording change. */
const FORMAT = 1;

/** Reads the cache, which is built again when it is stale or damaged. Undefined when no plan was ever approved. */
export async function withDecisions<T>(project: Project, read: (table: Table) => T): Promise<T | undefined> {
  const plans = plansPath(project.id);
  if (!statOf(plans)) return undefined;
  const stamp = [FORMAT, ...stampsOf([plans, linksPath(project)])].join(" ");
  const path = join(memoryFolder(project), "decisions.index");
  const cached = readCache(
    path,
    () => withTable(path, (table) => unpack(table, "@stamp") === stamp && { value: read(table) }),
  );
  if (cached) return cached.value;
  const entries = (await import("./entries.ts")).entriesOf(project).set("@stamp", pack(stamp));
  writeCache(path, () => writeTable(path, entries));
  return read(entries);
}
