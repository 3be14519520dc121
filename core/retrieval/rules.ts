// The rules that a hook delivers, read from a cache so that no call parses a ledger. Keep this file's imports light.
import { join, resolve } from "@std/path";
import { isSystemError } from "../base/errors.ts";
import { projectOf } from "../git/project.ts";
import { covers } from "../guard/paths.ts";
import { claudeConfigDir } from "../host/config_dir.ts";
import { search, type SearchOptions } from "../search/search.ts";
import { DamagedTable, hashOf, type Table, unpack, withTable } from "../search/table.ts";
import { realPath, stateDir } from "../store/paths.ts";
import {
  type Delivered,
  FOLDER,
  KEYS,
  type PathScope,
  ruleKey,
  type Sources,
  stampOf,
  type WorkScope,
} from "./stored.ts";

export type { Delivered };
export type Hit = Delivered & { score: number };

export interface RuleIndex {
  /** The on-demand rules that fit, best first. Method guidance is not ranked. */
  search(query: string, options?: SearchOptions): Hit[];
  /** The always-on rules that no rule file gives the client, private ones included. */
  floor(): Delivered[];
  /** The rules whose `paths` cover the file. A relative path starts at the project. */
  forFile(path: string): Delivered[];
  /** The method guidance for a mode, and for its phase if it has one. */
  forWork(mode: string, phase?: string | null): Delivered[];
  /** Why a rule may be missing, as sentences for the user. */
  problems: string[];
}

/** Raise it when what is stored of a rule, or the weights, change. */
const FORMAT = 1;

type Reader = <T>(work: (table: Table) => T) => T;

function indexOver(read: Reader, projectDir: string, { problems }: Sources): RuleIndex {
  const ruleAt = (table: Table, position: number): Delivered => unpack(table, ruleKey(position))!;
  const allows = (names: string[], name?: string | null): boolean => names.length === 0 || names.includes(name ?? "");
  return {
    problems,
    search: (query, options) =>
      read((table) =>
        search(table, query, options).map(({ position, score }) => ({ ...ruleAt(table, position), score }))
      ),
    floor: () => read((table) => unpack(table, KEYS.floor)!),
    forFile: (path) =>
      read((table) => {
        const positions = unpack<PathScope[]>(table, KEYS.paths)!
          .filter(({ glob, base }) => covers(glob, { path: resolve(projectDir, path) }, base, projectDir))
          .flatMap(({ positions }) => positions);
        return [...new Set(positions)].map((position) => ruleAt(table, position));
      }),
    forWork: (mode, phase) =>
      read((table) =>
        unpack<WorkScope[]>(table, KEYS.work)!.filter(({ modes, phases }) =>
          allows(modes, mode) && allows(phases, phase)
        )
          .map(({ position }) => ruleAt(table, position))
      ),
  };
}

/** Damage that the disk did shows only when that part is read. That call fails, and the next one rebuilds. */
function fileReader(path: string): Reader {
  return (work) => {
    try {
      return withTable(path, work);
    } catch (error) {
      if (error instanceof DamagedTable) Deno.truncateSync(path);
      throw error;
    }
  };
}

function freshSources(path: string, key: string): Sources | null {
  try {
    const sources = withTable(path, (table) => unpack<Sources>(table, KEYS.sources));
    return sources?.key === key && sources.files.every(([file, stamp]) => stampOf(file) === stamp) ? sources : null;
  } catch (error) {
    if (error instanceof DamagedTable || isSystemError(error)) return null;
    throw error;
  }
}

/** The rules that reach the project. A cache that is missing, stale or damaged is rebuilt first. */
export async function openRules(projectDir: string): Promise<RuleIndex> {
  const dir = realPath(projectDir);
  const name = hashOf(`${dir}\0${claudeConfigDir()}`).toString(16);
  const key = JSON.stringify([FORMAT, dir, projectOf(dir).id, claudeConfigDir()]);
  const path = join(stateDir(), FOLDER, name);
  const sources = freshSources(path, key);
  if (sources) return indexOver(fileReader(path), dir, sources);

  const { buildRuleIndex, saveRuleIndex } = await import("./build.ts");
  const table = buildRuleIndex(dir, key);
  saveRuleIndex(name, table);
  return indexOver((work) => work(table), dir, unpack(table, KEYS.sources)!);
}
