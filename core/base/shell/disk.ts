import { dirname, isAbsolute, resolve } from "@std/path";
import { lookAt } from "../store/paths.ts";
import { type Dirs, distinct } from "./scope.ts";
import { concat, unknown, type Value } from "./value.ts";

/** No system opens a longer one. */
const LONGEST_PATH = 4096;

/** Every path that a word may name from these directories. Null stands for one that cannot be worked out. */
export function pathsOf(word: Value, dirs: Dirs): Dirs {
  if (!word.possible || word.text.length > LONGEST_PATH) return [null];
  const paths = isAbsolute(word.text) ? [resolve(word.text)] : dirs.map((dir) => dir && resolve(dir, word.text));
  return distinct(word.known ? paths : [...paths, null]);
}

/** The start of a regular file, and whether there is more. Null when there is none to read. */
export function readStart(path: string, bytes: number): { text: string; cut: boolean } | null {
  const info = lookAt(path);
  if (!info?.isFile) return null;
  let file: Deno.FsFile | undefined;
  try {
    file = Deno.openSync(path);
    const buffer = new Uint8Array(Math.min(info.size, bytes));
    return { text: new TextDecoder().decode(buffer.subarray(0, file.readSync(buffer) ?? 0)), cut: info.size > bytes };
  } catch {
    return null;
  } finally {
    file?.close();
  }
}

/** The disk as the command would have left it so far. */
export class Disk {
  /** True for a directory that it makes, false for one that it removes. */
  readonly #dirs = new Map<string, boolean>();
  readonly #files = new Map<string, Value>();

  makeDir(path: string): void {
    for (; !this.#dirs.get(path); path = dirname(path)) this.#dirs.set(path, true);
  }

  remove(path: string): void {
    this.#dirs.set(path, false);
    this.#files.delete(path);
  }

  isDir(path: string): boolean {
    return this.#dirs.get(path) ?? lookAt(path)?.isDirectory ?? false;
  }

  write(path: string, content: Value, append = false): void {
    const before = this.read(path);
    this.#files.set(path, append ? { ...concat(before, content), file: before.file } : content);
  }

  /** What the command has put in the file, or a value that only names it. */
  read(path: string): Value {
    return this.#files.get(path) ?? { ...unknown(), file: path };
  }

  /** The same for the first file that a word may name. */
  readNamed(word: Value, dirs: Dirs): Value {
    const [path] = pathsOf(word, dirs);
    return path ? this.read(path) : unknown();
  }
}
