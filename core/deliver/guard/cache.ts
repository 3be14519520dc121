// The guards of a folder, kept so that a tool call parses no ledger. Keep this file's imports light.
import { join } from "@std/path";
import { isSystemError } from "../../base/errors.ts";
import { claudeConfigDir } from "../../host/claude/folders.ts";
import { ensureStateDir, fileStamp, stateDir } from "../../base/store/paths.ts";
import type { InForce } from "./in_force.ts";

/** Raise it when `InForce` changes. */
const FORMAT = 1;
const FOLDER = "guard-cache";

interface Cached extends InForce {
  key: string;
  /** Each ledger's path and stamp. */
  ledgers: [string, string][];
}

/** FNV-1a, since loading a real hash would cost more than all the rest. */
function checksum(text: string): string {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return (sum >>> 0).toString(16).padStart(8, "0");
}

/** The file is a checksum and the JSON that it covers. Null when it is missing or damaged. */
function read(path: string): Cached | null {
  try {
    const [sum, body = ""] = Deno.readTextFileSync(path).split("\n");
    return sum === checksum(body) ? JSON.parse(body) : null;
  } catch {
    return null;
  }
}

async function rebuild(dir: string, key: string, name: string): Promise<Cached> {
  const [{ guardsInForce, sourcesFor }, { writeAtomic }] = await Promise.all([
    import("./in_force.ts"),
    import("../../base/store/files.ts"),
  ]);
  const sources = sourcesFor(dir);
  // Stamps come first, so that a line added during the reading leaves the cache stale and not wrong.
  const ledgers = sources.flatMap(({ roots }) =>
    roots.map(({ ledger }): [string, string] => [ledger, fileStamp(ledger)])
  );
  const cached = { key, ledgers, ...guardsInForce(dir, sources) };
  const body = JSON.stringify(cached);
  try {
    writeAtomic(join(ensureStateDir(FOLDER), name), `${checksum(body)}\n${body}\n`, { durable: false });
  } catch (error) {
    // With a full or read-only disk the guards still hold, only more slowly.
    if (!isSystemError(error)) throw error;
  }
  return cached;
}

/** What `guardsInForce` would give. At the top of a main checkout it costs three stats and one small read. */
export async function cachedGuards(dir: string): Promise<InForce> {
  const key = JSON.stringify([FORMAT, dir, claudeConfigDir()]);
  const name = checksum(key);
  const cached = read(join(stateDir(), FOLDER, name));
  const fresh = cached?.key === key && cached.ledgers.every(([path, stamp]) => fileStamp(path) === stamp);
  return fresh ? cached : await rebuild(dir, key, name);
}
