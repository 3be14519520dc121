import { dirname, join } from "@std/path";
import { isSystemError, namingFile, Refusal } from "../errors.ts";
import { plainText } from "../text.ts";
import { realPath, statOf } from "./paths.ts";
import { PLATFORM } from "../platform.ts";

/** The largest file that is read whole. Logs and transcripts are streamed and have no such limit. */
export const MAX_TEXT_BYTES = 16 * 1024 * 1024;

/** A file's exact text, byte order mark and line ends included, or null when there is no file. */
export function readExact(path: string): string | null {
  const info = statOf(path);
  if (info === null) return null;
  if (info.isDirectory) throw new Refusal(`${path} is a folder, where a file is expected.`);
  if (info.size > MAX_TEXT_BYTES) throw new Refusal(`${path} is over the limit of 16 MiB for a text file.`);
  const bytes = Deno.readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Refusal(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** A file's text for parsing (no byte order mark, LF line ends), or null when there is no file. */
export function readText(path: string): string | null {
  const text = readExact(path);
  return text === null ? null : plainText(text);
}

/** Writes all of the text: one system call may take only a part. */
export function writeAll(file: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const bytes = new TextEncoder().encode(text);
  for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
}

/** Appends to the open log at `path`. What a full disk took of the text is cut off again, so that no line is torn. */
export function appendWhole(file: Deno.FsFile, path: string, text: string): void {
  const bytes = new TextEncoder().encode(text);
  const { size } = file.statSync();
  let done = 0;
  try {
    while (done < bytes.length) done += file.writeSync(bytes.subarray(done));
  } catch (error) {
    // At any other size a second writer has appended, and its line must stay.
    if (done > 0 && file.statSync().size === size + done) Deno.truncateSync(path, size);
    throw namingFile(error, path);
  }
}

/** Appends all of the text to a file or, when the disk is full, none of it. The folder must exist. */
export function appendText(path: string, text: string): void {
  const file = Deno.openSync(path, { append: true, create: true });
  try {
    appendWhole(file, path, text);
  } finally {
    file.close();
  }
}

/** A new path, at which the next contents of this file can be made ready. */
export function temporaryBeside(path: string): string {
  return join(dirname(path), `.trimwrit-${crypto.randomUUID().slice(0, 8)}.tmp`);
}

/** Whether a file's name is one of those, such as a kill leaves behind. */
export function isTemporary(name: string): boolean {
  return /^\.trimwrit-\w+\.tmp$/.test(name);
}

/** Null when there is no file. Refuses a read-only one: a rename would get round what a plain write respects. */
function writableMode(path: string): number | null {
  const mode = statOf(path)?.mode ?? null;
  if (mode !== null && (mode & 0o222) === 0) throw new Refusal(`${path} is read-only. Make it writable first.`);
  return mode;
}

/**
 * Replaces a file in one step, so that a reader or a crash sees the old text or the new. A link stays a link and the
 * mode is kept. Missing folders are created. What is not `durable` may be lost with the power, and costs no wait.
 * `whenReady` runs once the new text has its place on the disk and before it counts. If it throws, the old text stays.
 */
export function writeAtomic(
  path: string,
  text: string,
  { durable = true, whenReady }: { durable?: boolean; whenReady?(): void } = {},
): void {
  const destination = realPath(path);
  const mode = writableMode(path);
  Deno.mkdirSync(dirname(destination), { recursive: true });
  const temporary = temporaryBeside(destination);
  const file = Deno.openSync(temporary, { write: true, createNew: true, mode: (mode ?? 0o666) & 0o777 });
  try {
    try {
      writeAll(file, text);
      if (durable) file.syncSync();
    } finally {
      file.close();
    }
    if (mode !== null && PLATFORM.posix) Deno.chmodSync(temporary, mode & 0o7777);
    whenReady?.();
    Deno.renameSync(temporary, destination);
  } catch (error) {
    Deno.removeSync(temporary);
    throw namingFile(error, path);
  }
}

/** `writeAtomic` for a value, as JSON that a person can read. */
export function writeJson(path: string, value: object): void {
  writeAtomic(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Writes a file unless something is already at the path. */
export function writeIfAbsent(path: string, text: string): void {
  if (statOf(path) === null) writeAtomic(path, text);
}

/** Refuses a file that `writeAtomic` could not replace, so that the ledger never records an edit that must fail. */
export function checkWritable(path: string): void {
  writableMode(path);
  let folder = dirname(realPath(path));
  while (statOf(folder) === null) folder = dirname(folder);
  try {
    Deno.removeSync(Deno.makeTempFileSync({ dir: folder, prefix: ".trimwrit-" }));
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new Refusal(`${path} cannot be written, because ${folder} is not a writable folder. Make it one first.`);
  }
}
