// A team commits the ledger. What it must not see of a line is kept in the state folder, and the line says so.
import { join } from "@std/path";
import * as v from "valibot";
import { sha256 } from "../../base/hash.ts";
import { readExact, writeAtomic } from "../../base/store/files.ts";
import { type Damage, readJsonl } from "../../base/store/jsonl.ts";
import { ensureStateDir, stateDir } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { ROW, type Row } from "./rows.ts";
import { attempt } from "../../base/errors.ts";

const FOLDER = "removed";

/** Hashed, since the uid of a cloned line could be any text, a path included. */
function privatePath(uid: string): string {
  return join(stateDir(), FOLDER, `${sha256(uid).slice(0, 32)}.json`);
}

/** Keeps the true values of some fields of the line `uid`. */
export function storePrivately(uid: string, fields: object): void {
  ensureStateDir(FOLDER);
  writeAtomic(privatePath(uid), JSON.stringify(fields));
}

function withPrivateFields(row: Row): Row {
  if (!("private" in row && row.private)) return row;
  // Only this machine's own record of a private edit is believed.
  const line = row.kind === "edit" ? { ...row, stretches: undefined } : row;
  return attempt(() => v.parse(ROW, { ...line, ...JSON.parse(readExact(privatePath(row.uid ?? "")) ?? "{}") })) ?? line;
}

/** The ledger's lines, each with its private fields where this machine has them. */
export function* readRows(root: Root, onDamage: (damage: Damage) => void): Generator<Row | null> {
  for (const row of readJsonl(root.ledger, ROW, onDamage)) yield row && withPrivateFields(row);
}
