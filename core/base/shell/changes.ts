import { isAbsolute, resolve } from "@std/path";
import { pathsOf } from "./disk.ts";
import type { Frame } from "./reading.ts";
import type { Dirs } from "./scope.ts";
import { unknown, type Value } from "./value.ts";

/** A write or deletion whose path is not resolved yet. */
export interface Change {
  kind: "write" | "delete";
  target: Value;
  /** All that goes into the file, or as much as is seen. */
  content?: Value;
  append?: boolean;
  recursive?: boolean;
  byGit?: boolean;
}

export function written(target: Value, content?: Value, append?: boolean): Change {
  return { kind: "write", target, content, append };
}

export function deleted(target: Value, recursive?: boolean): Change {
  return { kind: "delete", target, recursive };
}

const NO_FILE = /^\/dev\/(?:null|zero|full|tty|std(?:in|out|err)|fd\/\d+|(?:tcp|udp)\/.*)$|^\/proc\/self\/fd\/\d+$/;

function globOf({ text }: Value, dir: string | null): string | null {
  if (!/[*?[]/.test(text) || /[$`]|^~|\{\}/.test(text)) return null;
  return isAbsolute(text) ? resolve(text) : dir && resolve(dir, text);
}

/** Lists the change once for each path that it may have. */
export function record(change: Change, source: string, dirs: Dirs, { reading, script }: Frame): void {
  const { kind, target, content = unknown(), append, recursive, byGit } = change;
  if (target.known && target.text === "") return;
  const places = target.possible
    ? pathsOf(target, dirs).map((path) => ({ path, glob: null }))
    : [...new Set(dirs.map((dir) => globOf(target, dir)))].map((glob) => ({ path: null, glob }));
  for (const { path, glob } of places) {
    if (path && NO_FILE.test(path)) continue;
    reading.spend(100 + (path?.length ?? 0) + content.seen.length);
    reading.analysis.writes.push({
      kind,
      path,
      written: target.text,
      content: content.seen ? [content.seen] : [],
      source,
      ...glob && { glob },
      ...recursive && { recursive },
      ...byGit && { byGit },
      ...script && { script },
    });
    if (path && kind === "delete") reading.disk.remove(path);
    else if (path) reading.disk.write(path, content, append);
  }
}
