// Builds the rule index from the ledgers. A hook loads this only when the cache is stale.
import { dirname, join } from "@std/path";
import { projectRoot } from "../../rules/ledger/ledger.ts";
import { readCatalog } from "../../rules/catalog.ts";
import { buildIndex } from "../../base/search/build.ts";
import { pack, unpack, withTable, writeTable } from "../../base/search/table.ts";
import { statOf } from "../../base/store/paths.ts";
import { privateRoot, rootAt } from "../../base/store/root.ts";
import { readCache, stampsOf, writeCache } from "../../base/store/cache.ts";
import { entriesOf, type Entry, ownFile, WEIGHTS } from "./entry.ts";
import { KEYS, type PathScope, ruleKey, type Sources, type WorkScope } from "./stored.ts";
import { ownUserDir } from "../../host/registry.ts";

/** The ledgers that are read, and those that would take over if they appeared. */
function ledgersFor(projectDir: string, rootDir: string | null): string[] {
  const folders = [projectDir];
  for (let dir = projectDir; dir !== rootDir && dir !== dirname(dir);) folders.push(dir = dirname(dir));
  return [...folders, ownUserDir(), privateRoot().dir].map((dir) => rootAt(dir).ledger);
}

function readEntries(projectDir: string, key: string): { entries: Entry[]; sources: Sources } {
  const root = projectRoot(rootAt(projectDir));
  const files = stampsOf(ledgersFor(projectDir, statOf(root.ledger) ? root.dir : null));
  const catalog = readCatalog(root);
  files.push(...stampsOf(catalog.rules.flatMap((listed) => ownFile(listed) ?? [])));
  const damaged = catalog.ledgers.flatMap(({ damage }) => damage.slice(0, 1))
    .map(({ path, line }) => `line ${line} of ${path} is damaged, so a rule may be missing.`);
  const { entries, problems } = entriesOf(catalog, projectDir);
  return { entries, sources: { key, projectDir, files, problems: [...damaged, ...problems] } };
}

function pathScopes(entries: readonly Entry[]): PathScope[] {
  const all = entries.flatMap(({ paths, base }, position) => paths.map((glob) => ({ glob, base, position })));
  return [...Map.groupBy(all, ({ glob, base }) => `${base}\0${glob}`).values()]
    .map((same) => ({ glob: same[0]!.glob, base: same[0]!.base, positions: same.map(({ position }) => position) }));
}

/** The whole table for the project, with `key` among its sources. */
export function buildRuleIndex(projectDir: string, key: string): Map<string, Uint32Array> {
  const { entries: found, sources } = readEntries(projectDir, key);
  // The ranked rules come first, so that a match's position is the rule's.
  const ranked = found.filter(({ fields }) => fields !== null);
  const entries = [...ranked, ...found.filter(({ fields }) => fields === null)];
  const work = entries.map(({ modes, phases }, position): WorkScope => ({ modes, phases, position }))
    .filter(({ modes, phases }) => modes.length + phases.length > 0);
  const table = buildIndex(ranked.map(({ fields }) => fields!), WEIGHTS);
  entries.forEach(({ delivered }, position) => table.set(ruleKey(position), pack(delivered)));
  return table.set(KEYS.sources, pack(sources))
    .set(KEYS.floor, pack(entries.filter(({ floor }) => floor).map(({ delivered }) => delivered)))
    .set(KEYS.paths, pack(pathScopes(entries)))
    .set(KEYS.work, pack(work));
}

function isAbandoned(path: string): boolean {
  return !readCache(path, () => statOf(withTable(path, (table) => unpack<Sources>(table, KEYS.sources))!.projectDir));
}

/** Caches the table, and clears away the caches of folders that are gone, such as old worktrees. */
export function saveRuleIndex(path: string, table: Map<string, Uint32Array>): void {
  writeCache(path, () => {
    writeTable(path, table);
    // A name with a dot is a file that another hook is still writing.
    const names = Array.from(Deno.readDirSync(dirname(path)), ({ name }) => name).filter((name) => !name.includes("."));
    for (const other of names.map((name) => join(dirname(path), name))) {
      if (other !== path && isAbandoned(other)) Deno.removeSync(other);
    }
  });
}
