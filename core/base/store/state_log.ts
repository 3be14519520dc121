import { join } from "@std/path";
import * as v from "valibot";
import { appendJsonl, type Damage, readJsonl } from "./jsonl.ts";
import { withLock } from "./lock.ts";
import { ensureStateDir, stateDir } from "./paths.ts";

/** A JSON Lines file in the private state folder, whose rows are told apart by one of their keys. */
export class StateLog<Key extends string, Row extends Record<Key, string>> {
  constructor(readonly name: string, readonly schema: v.GenericSchema<unknown, Row>, readonly key: Key) {}

  /** The rows by key, each as it was last written. The lines that cannot be read are added to `damage`. */
  read(damage: Damage[] = []): Map<string, Row> {
    const rows = readJsonl(join(stateDir(), this.name), this.schema, (line) => damage.push(line));
    return new Map(Array.from(rows, (row) => [row[this.key], row]));
  }

  append(rows: readonly Row[]): void {
    appendJsonl(join(ensureStateDir(), this.name), rows);
  }

  /** Appends those whose key no line has, even one with a damaged field, and returns how many they are. */
  appendNew(rows: readonly Row[]): number {
    if (rows.length === 0) return 0;
    return this.withLock((path) => {
      const keys = readJsonl(path, v.object({ [this.key]: v.string() }), () => {/* Readers report it. */});
      const known = new Set(Array.from(keys, (row) => row[this.key]));
      const fresh = rows.filter((row) => !known.has(row[this.key]) && known.add(row[this.key]));
      this.append(fresh);
      return fresh.length;
    });
  }

  withLock<T>(work: (path: string) => T): T {
    const path = join(ensureStateDir(), this.name);
    return withLock(path, () => work(path));
  }
}
