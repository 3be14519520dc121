import { dirname } from "@std/path";
import * as v from "valibot";
import { describeIssue } from "../validate.ts";
import { appendWhole } from "./files.ts";
import { readSavedLines } from "./lines.ts";
import { realPath } from "./paths.ts";

/** A line that could not be read. It stays in the file. */
export interface Damage {
  path: string;
  line: number;
  reason: string;
}

const decoder = new TextDecoder("utf-8", { fatal: true });

/** A random identity for a log line, on which readers de-duplicate after a merge. */
export function newUid(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Streams the rows of a JSON Lines file that fit the schema. Blank lines are skipped; others go to `onDamage`. */
export function* readJsonl<S extends v.GenericSchema>(
  path: string,
  schema: S,
  onDamage: (damage: Damage) => void,
): Generator<v.InferOutput<S>> {
  let line = 0;
  for (const { bytes } of readSavedLines(path)) {
    line++;
    if (bytes === null) {
      onDamage({ path, line, reason: "over the limit of 16 MiB for a line" });
      continue;
    }
    let value: unknown;
    try {
      const text = decoder.decode(bytes).trim();
      if (text === "") continue;
      value = JSON.parse(text);
    } catch (error) {
      onDamage({ path, line, reason: error instanceof SyntaxError ? "not valid JSON" : "not UTF-8 text" });
      continue;
    }
    const result = v.safeParse(schema, value);
    if (result.success) yield result.output;
    else onDamage({ path, line, reason: describeIssue(result.issues[0]) });
  }
}

function endsMidLine(file: Deno.FsFile): boolean {
  if (file.statSync().size === 0) return false;
  const last = new Uint8Array(1);
  file.seekSync(-1, Deno.SeekMode.End);
  file.readSync(last);
  return last[0] !== 10;
}

/** Appends rows in one write, on a line of their own even when the last one was torn. */
export function appendJsonl(path: string, rows: readonly object[]): void {
  if (rows.length === 0) return;
  Deno.mkdirSync(dirname(realPath(path)), { recursive: true });
  const file = Deno.openSync(path, { read: true, append: true, create: true });
  try {
    appendWhole(file, path, (endsMidLine(file) ? "\n" : "") + rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  } finally {
    file.close();
  }
}
