// Moving skill folders safely.
import { basename, dirname, join } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { entriesOf } from "../../base/store/folders.ts";
import { ensureStateDir, statOf } from "../../base/store/paths.ts";
import { withLock } from "../../base/store/lock.ts";
import type { Layer } from "./layers.ts";

/** One lock for every layer, since each project shares the global one. Calls may nest. */
export function withSkillsLock<T>(work: () => T): T {
  return withLock(join(ensureStateDir("skills"), "library"), work);
}

/** Copies a folder. A link is copied as a link. */
export function copyFolder(from: string, to: string): void {
  Deno.mkdirSync(to, { recursive: true });
  for (const { name, isDirectory, isFile, isSymlink } of Deno.readDirSync(from)) {
    const [source, copy] = [join(from, name), join(to, name)];
    if (isDirectory) copyFolder(source, copy);
    else if (isSymlink) Deno.symlinkSync(Deno.readLinkSync(source), copy);
    else if (isFile) Deno.copyFileSync(source, copy);
  }
}

export type Move = readonly [from: string, to: string];

/** Makes the moves and then calls `finish`. If any of that fails, the moves are taken back. */
export function moveAll(moves: readonly Move[], finish: () => void): void {
  const done: Move[] = [];
  try {
    for (const move of moves) {
      Deno.mkdirSync(dirname(move[1]), { recursive: true });
      Deno.renameSync(...move);
      done.push(move);
    }
    finish();
  } catch (error) {
    for (const [from, to] of done.reverse()) Deno.renameSync(to, from);
    throw error;
  }
}

/** The moves that archive a skill. An earlier one of its name makes way, as `name~1`. */
export function archiveMoves(layer: Layer, name: string): Move[] {
  if (entriesOf(layer.skills)?.some((entry) => entry.isSymlink && entry.name === basename(layer.archive))) {
    throw new Refusal(`${layer.archive} is a link, which would take ${name} elsewhere. Make it a folder.`);
  }
  const place = join(layer.archive, name);
  const move: Move = [join(layer.skills, name), place];
  if (statOf(place) === null) return [move];
  let number = 1;
  while (statOf(`${place}~${number}`)) number++;
  return [[place, `${place}~${number}`], move];
}
