import { dirname, join } from "@std/path";
import { hostname } from "node:os";
import process from "node:process";
import { sha256 } from "../base/hash.ts";
import { entriesOf } from "../base/store/folders.ts";
import { isMissing, statOf } from "../base/store/paths.ts";
import type { SeedFile } from "./client.ts";

const MAX_CREATED_FILES = 1000;
const MAX_CREATED_BYTES = 16 * 1024 * 1024;

/** Folders that tools fill, and that are nobody's writing. */
const GENERATED = new Set([".git", "node_modules", "__pycache__", ".venv", ".DS_Store"]);

/** A process id means something only on one machine and, on Linux, in one namespace. A temporary folder may span more. */
function scratchPrefix(): string {
  const namespace = statOf("/proc/self/ns/pid")?.ino ?? "";
  return `trimwrit-${sha256(`${hostname()} ${namespace}`).slice(0, 6)}-`;
}

/** A folder that is private to the user, and whose name says which process owns it. */
export function makeScratch(dir?: string): string {
  return Deno.realPathSync(Deno.makeTempDirSync({ dir, prefix: `${scratchPrefix()}${Deno.pid}-` }));
}

function isGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as { code?: string }).code === "ESRCH";
  }
}

/** The scratch folders in `parent` that this user's killed processes left behind. */
export function abandonedScratch(parent: string): string[] {
  const prefix = scratchPrefix();
  return Array.from(Deno.readDirSync(parent)).filter(({ name, isDirectory }) => {
    const owner = isDirectory && name.startsWith(prefix) && /^(\d+)-/.exec(name.slice(prefix.length))?.[1];
    return owner && isGone(Number(owner)) && (statOf(join(parent, name))?.uid ?? null) === Deno.uid();
  }).map(({ name }) => join(parent, name));
}

export function writeSeeds(dir: string, files: readonly SeedFile[]): void {
  for (const { path, text, executable } of files) {
    Deno.mkdirSync(dirname(join(dir, path)), { recursive: true });
    Deno.writeTextFileSync(join(dir, path), text, { mode: executable ? 0o755 : 0o644 });
  }
}

/** The plain files under a folder, by relative path and in order. Links are not followed. */
export function* plainFilesIn(dir: string, prefix = ""): Generator<string> {
  for (const { name, isFile, isDirectory } of entriesOf(join(dir, prefix)) ?? []) {
    if (GENERATED.has(name)) continue;
    if (isDirectory) yield* plainFilesIn(dir, `${prefix}${name}/`);
    else if (isFile) yield prefix + name;
  }
}

/** The files that a run added. Past the limits `problem` says so, because a grader would judge only a part. */
export function createdFiles(
  dir: string,
  seeds: readonly SeedFile[],
): { created: Map<string, string>; problem: string | null } {
  const seeded = new Set(seeds.map(({ path }) => path));
  const created = new Map<string, string>();
  let bytes = 0;
  for (const path of plainFilesIn(dir)) {
    if (seeded.has(path)) continue;
    bytes += Deno.statSync(join(dir, path)).size;
    if (created.size === MAX_CREATED_FILES || bytes > MAX_CREATED_BYTES) {
      return { created, problem: `the run created more than the limit of ${MAX_CREATED_FILES} files or 16 MiB` };
    }
    created.set(path, new TextDecoder().decode(Deno.readFileSync(join(dir, path))));
  }
  return { created, problem: null };
}

/** Removes a folder that may be absent, or hold folders that a run made read-only. */
export function removeTree(path: string): void {
  try {
    Deno.removeSync(path, { recursive: true });
  } catch (error) {
    if (isMissing(error)) return;
    unlock(path);
    Deno.removeSync(path, { recursive: true });
  }
}

function unlock(dir: string): void {
  Deno.chmodSync(dir, 0o700);
  for (const { name, isDirectory } of Deno.readDirSync(dir)) if (isDirectory) unlock(join(dir, name));
}
