// The rules that a hook delivers, read from a cache so that no call parses a ledger. Keep this file's imports light.
import { join, resolve } from "@std/path";
import { projectOf } from "../../base/git/project.ts";
import { hashOf, type Table, unpack, withTable } from "../../base/search/table.ts";
import { realPath, stateDir } from "../../base/store/paths.ts";
import { isFresh, readCache } from "../../base/store/cache.ts";
import { type Delivered, FOLDER, KEYS, type PathScope, ruleKey, type Sources, type WorkScope } from "./stored.ts";
import { ownUserDir } from "../../host/registry.ts";

export interface RuleIndex {
  /** The always-on rules that no rule file gives the client, private ones included. */
  floor(): Promise<Delivered[]>;
  /** The rules whose `paths` cover the file. A relative path starts at the project. */
  forFile(path: string): Promise<Delivered[]>;
  /** The method guidance for a mode, and for its phase if it has one. */
  forWork(mode: string, phase?: string | null): Promise<Delivered[]>;
  /** For `searchRules`, which is apart so that a write loads no ranker. */
  read: Reader;
  /** Why a rule may be missing, as sentences for the user. */
  problems: string[];
}

/** `work` runs again, on a new table, when the cache turns out to be damaged. */
type Reader = <T>(work: (table: Table) => T) => Promise<T>;

/** Raise it when what is stored of a rule, or the weights, change. */
const FORMAT = 2;

function indexOver(read: Reader, projectDir: string, { problems }: Sources): RuleIndex {
  const allows = (names: string[], name?: string | null): boolean => names.length === 0 || names.includes(name ?? "");
  return {
    read,
    problems,
    floor: () => read((table) => unpack(table, KEYS.floor)!),
    async forFile(path: string): Promise<Delivered[]> {
      const scopesIn = (table: Table): PathScope[] => unpack(table, KEYS.paths)!;
      if ((await read(scopesIn)).length === 0) return [];
      const { covers } = await import("../guard/paths.ts");
      return read((table) => {
        const positions = scopesIn(table)
          .filter(({ glob, base }) => covers(glob, { path: resolve(projectDir, path) }, base, projectDir))
          .flatMap(({ positions }) => positions);
        return [...new Set(positions)].map((position) => ruleAt(table, position));
      });
    },
    forWork: (mode, phase) =>
      read((table) =>
        unpack<WorkScope[]>(table, KEYS.work)!
          .filter(({ modes, phases }) => allows(modes, mode) && allows(phases, phase))
          .map(({ position }) => ruleAt(table, position))
      ),
  };
}

export function ruleAt(table: Table, position: number): Delivered {
  return unpack(table, ruleKey(position))!;
}

function freshSources(path: string, key: string): Sources | null {
  const sources = readCache(path, () => withTable(path, (table) => unpack<Sources>(table, KEYS.sources)));
  return sources?.key === key && isFresh(sources.files) ? sources : null;
}

/** The rules that reach the project. A cache that is missing, stale or damaged is rebuilt first. */
export async function openRules(projectDir: string): Promise<RuleIndex> {
  const dir = realPath(projectDir);
  const name = hashOf(`${dir}\0${ownUserDir()}`).toString(16);
  const key = JSON.stringify([FORMAT, dir, projectOf(dir).id, ownUserDir()]);
  const path = join(stateDir(), FOLDER, name);
  let built: Table | undefined;
  const rebuild = async (): Promise<Table> => {
    const { buildRuleIndex, saveRuleIndex } = await import("./build.ts");
    const table = buildRuleIndex(dir, key);
    saveRuleIndex(path, table);
    return built = table;
  };
  const read: Reader = async (work) => {
    if (built) return work(built);
    // Damage that the disk did shows only when that part is read.
    const cached = readCache(path, () => ({ value: withTable(path, work) }));
    return cached ? cached.value : work(await rebuild());
  };
  return indexOver(read, dir, freshSources(path, key) ?? unpack(await rebuild(), KEYS.sources)!);
}
