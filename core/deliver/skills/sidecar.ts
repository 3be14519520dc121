// `.sidecar.json` is AutoHarness's, with one key added.
import { join } from "@std/path";
import * as v from "valibot";
import { sha256 } from "../../base/hash.ts";
import { compareText, plainText } from "../../base/text.ts";
import { validateJson } from "../../base/validate.ts";
import { readText, writeAtomic } from "../../base/store/files.ts";
import { HISTORY_FILE, SIDECAR_FILE } from "./layers.ts";

/** A counter takes a byte for each unit. */
export const MAX_COUNT = 10_000_000;

const amount = v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(MAX_COUNT)), 0);

const Sidecar = v.looseObject({
  created_by: v.optional(v.string()),
  use: amount,
  view: amount,
  patch: amount,
  anchor: amount,
  /** `uid` is the rule's, and `sha256` is `folderHash` as trimwrit last left the folder. */
  trimwrit: v.optional(v.object({ uid: v.pipe(v.string(), v.regex(/^[\w-]+$/)), sha256: v.string() })),
});
export type Sidecar = v.InferOutput<typeof Sidecar>;

/** Null when the folder has none. Refuses one that is damaged. */
export function readSidecar(folder: string): Sidecar | null {
  const path = join(folder, SIDECAR_FILE);
  const text = readText(path);
  return text === null ? null : validateJson(Sidecar, text, path);
}

export function writeSidecar(folder: string, sidecar: Sidecar): void {
  writeAtomic(join(folder, SIDECAR_FILE), `${JSON.stringify(sidecar, null, 2)}\n`);
}

/** Its records, and what a file manager or Python drops there. */
function isNoPart({ name, isSymlink }: Deno.DirEntry): boolean {
  return !isSymlink &&
    ([SIDECAR_FILE, HISTORY_FILE, ".DS_Store", "__pycache__"].includes(name) || name.startsWith("._"));
}

/** The files and links of a skill, by relative path. */
export function skillFiles(folder: string, prefix: string = ""): { path: string; isFile: boolean }[] {
  return [...Deno.readDirSync(join(folder, prefix))]
    .filter((entry) => !isNoPart(entry))
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap(({ name, isDirectory, isFile }) =>
      isDirectory ? skillFiles(folder, `${prefix}${name}/`) : { path: prefix + name, isFile }
    );
}

/** The first link in a skill, if any. trimwrit makes none, and a write through one would leave the folder. */
export function linkIn(folder: string): string | undefined {
  return skillFiles(folder).find(({ isFile }) => !isFile)?.path;
}

/** Changes with any edit of a skill's files and in a copy under another name, but not when git converts their line ends. */
export function folderHash(folder: string, name: string): string {
  const hashOf = (path: string): string => sha256(plainText(new TextDecoder().decode(Deno.readFileSync(path))));
  const files = skillFiles(folder).map(({ path, isFile }) => [path, isFile && hashOf(join(folder, path))]);
  return sha256(JSON.stringify([name, files]));
}
