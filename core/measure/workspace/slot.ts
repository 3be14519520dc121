// One worker's copy. Its path never changes, so that requests repeat, and a reset puts back only what differs.
import { basename, dirname, join } from "@std/path";
import { PLATFORM } from "../../base/platform.ts";
import { outputOf } from "../../base/process/quick.ts";
import { lstatOf } from "../../base/store/paths.ts";
import { removeTree, writeSeeds } from "../../host/scratch.ts";
import { yieldAtTimes } from "./source.ts";
import type { Template } from "./template.ts";

/** Rule files by their path in the copy, with their text in a run. Null leaves one out. */
export type Texts = ReadonlyMap<string, string | null>;

/** A file or folder as it was put there. */
interface Known {
  stamp: string;
  mode: number | null;
  children?: Map<string, Known>;
}

function stampOf({ ino, size, mtime, ctime }: Deno.FileInfo): string {
  return `${ino} ${size} ${mtime?.getTime()} ${ctime?.getTime()}`;
}

export class Slot {
  readonly #known = new Map<string, Known>();
  /** The result of the last scan, until something may have written. */
  #differences: string[] | null = [""];
  #placed = 0;

  constructor(readonly template: Template, readonly top: string, readonly temp: string) {}

  /** The uppermost paths that are not as the template has them. Ask only once the run has ended. */
  differences(): string[] {
    if (this.#differences === null) this.#compare(this.#known.get("")!, "", this.#written(), this.#differences = []);
    return this.#differences;
  }

  /** Makes the copy equal to the template, apart from these rule files. */
  async reset(texts: Texts, signal: AbortSignal): Promise<void> {
    removeTree(this.temp);
    for (const folder of [this.temp, dirname(this.top)]) Deno.mkdirSync(folder, { recursive: true });
    const paths = this.differences();
    // Should this fail halfway, the next reset starts from nothing.
    this.#differences = [""];
    for (const path of paths) {
      const names = path === "" ? [""] : ["", ...path.split("/")];
      const name = names.pop()!;
      const siblings = names.reduce((children, folder) => children.get(folder)!.children!, this.#known);
      removeTree(join(this.top, path));
      const info = lstatOf(join(this.template.dir, path));
      if (info) siblings.set(name, await this.#place(path, info, signal));
    }
    for (const [path, text] of texts) {
      removeTree(join(this.top, path));
      if (text !== null) writeSeeds(this.top, [{ path, text }]);
    }
    Deno.writeTextFileSync(this.#marker, "reset");
    this.#differences = null;
  }

  /** A file from the time of the last reset, where no run can reach it. */
  get #marker(): string {
    return `${this.template.dir}.${basename(this.temp)}`;
  }

  /**
   * An edit can keep a file's size and its time of modification. Only its time of change shows that, which Deno 1 does
   * not give and `find` does. Windows runs no command in a copy.
   */
  #written(): Set<string> {
    if (!PLATFORM.posix || Deno.lstatSync(this.#marker).ctime) return new Set();
    const find = ["find", this.top, "-type", "f", "-cnewer", this.#marker, "-print0"];
    return new Set(outputOf(find, { PATH: Deno.env.get("PATH") ?? "" })?.split("\0"));
  }

  #compare(known: Known, path: string, written: Set<string>, found: string[]): void {
    const full = path === "" ? this.top : `${this.top}/${path}`;
    const info = lstatOf(full);
    const isSame = info !== null && stampOf(info) === known.stamp && !written.has(full);
    if (!info || info.mode !== known.mode || (known.children ? !info.isDirectory : !isSame)) {
      return void found.push(path);
    }
    if (!known.children) return;
    const prefix = path && `${path}/`;
    // A folder's own time changes whenever a name in it does.
    for (const { name } of isSame ? [] : Deno.readDirSync(full)) {
      if (!known.children.has(name)) found.push(prefix + name);
    }
    for (const [name, child] of known.children) this.#compare(child, prefix + name, written, found);
  }

  async #place(path: string, kind: Omit<Deno.DirEntry, "name">, signal: AbortSignal): Promise<Known> {
    const [from, to] = [join(this.template.dir, path), join(this.top, path)];
    const children = kind.isDirectory ? new Map<string, Known>() : undefined;
    if (children) {
      Deno.mkdirSync(to);
      for (const entry of [...Deno.readDirSync(from)]) {
        children.set(entry.name, await this.#place(path ? `${path}/${entry.name}` : entry.name, entry, signal));
      }
    } else if (kind.isSymlink) Deno.symlinkSync(Deno.readLinkSync(from), to);
    else if (this.template.relocated.has(path)) {
      const text = Deno.readTextFileSync(from).split(this.template.top).join(this.top);
      Deno.writeTextFileSync(to, text, { mode: Deno.statSync(from).mode ?? undefined });
    } else Deno.copyFileSync(from, to);
    await yieldAtTimes(this.#placed++, signal);
    const info = Deno.lstatSync(to);
    return { stamp: stampOf(info), mode: info.mode, children };
  }
}
