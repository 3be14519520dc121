// The guards of a folder, kept so that a tool call parses no ledger. Keep this file's imports light.
import { join } from "@std/path";
import { stateDir } from "../../base/store/paths.ts";
import { isFresh, readCache, type Stamps, stampsOf, writeCache } from "../../base/store/cache.ts";
import { writeAtomic } from "../../base/store/files.ts";
import { fingerprint } from "../../base/store/session.ts";
import type { InForce } from "./in_force.ts";
import { ownUserDir } from "../../host/registry.ts";

/** Raise it when `InForce` changes. */
const FORMAT = 1;

interface Cached extends InForce {
  key: string;
  ledgers: Stamps;
}

/** The file is a checksum and the JSON that it covers. */
function read(path: string): Cached | undefined {
  const [sum, body = ""] = Deno.readTextFileSync(path).split("\n");
  return sum === fingerprint(body) ? JSON.parse(body) : undefined;
}

async function rebuild(dir: string, key: string, path: string): Promise<Cached> {
  const { guardsInForce, sourcesFor } = await import("./in_force.ts");
  const sources = sourcesFor(dir);
  const ledgers = stampsOf(sources.flatMap(({ roots }) => roots.map(({ ledger }) => ledger)));
  const cached = { key, ledgers, ...guardsInForce(dir, sources) };
  const body = JSON.stringify(cached);
  writeCache(path, () => writeAtomic(path, `${fingerprint(body)}\n${body}\n`, { durable: false }));
  return cached;
}

/** What `guardsInForce` would give. At the top of a main checkout it costs three stats and one small read. */
export async function cachedGuards(dir: string): Promise<InForce> {
  const key = JSON.stringify([FORMAT, dir, ownUserDir()]);
  const path = join(stateDir(), "guard-cache", fingerprint(key));
  const cached = readCache(path, read);
  return cached?.key === key && isFresh(cached.ledgers) ? cached : await rebuild(dir, key, path);
}
