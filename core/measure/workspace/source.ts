// What a copy takes from a checkout, which is only read.
import { delay } from "@std/async/delay";
import { basename, dirname, join, relative, resolve } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { readGit } from "../../base/git/run.ts";
import { withSlashes } from "../../base/platform.ts";
import { isInside, lstatOf, realPath, statOf } from "../../base/store/paths.ts";

const SIZE_LIMIT = { files: 300_000, bytes: 5 * 1024 ** 3 };

/** Of what git ignores, a copy takes these and Python environments. The rest may be secret. */
const DEPENDENCY = /^(node_modules|bower_components|vendor|\.yarn|\.pnp\..+|.+\.egg-info)$/;

export interface Source {
  /** By path from the top, with forward slashes. A link has its target, and a file null. */
  entries: Map<string, string | null>;
  /** Those that git does not ignore. */
  own: string[];
  ignored: string[];
  dependencies: string[];
  /** The dependencies that are Python environments. */
  environments: string[];
  /** The checked out submodules at any depth, and other repositories inside. */
  submodules: string[];
}

type Listing = Pick<Source, "own" | "ignored" | "submodules">;

export function pathFrom(folder: string, path: string): string {
  return withSlashes(relative(folder, path));
}

/** Whether the path is one of these, or lies in one. */
export function isUnder(paths: ReadonlySet<string>, path: string): boolean {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
    if (paths.has(path.slice(0, end))) return true;
  }
  return false;
}

/** Lets Ctrl-C and other runs through, now and then, in a long job on files. */
export async function yieldAtTimes(done: number, signal: AbortSignal): Promise<void> {
  if (done % 1000 === 999) await delay(0);
  signal.throwIfAborted();
}

async function listed(dir: string, ...flags: string[]): Promise<string[]> {
  const { code, stdout, stderr } = await readGit(dir, ["ls-files", "-z", "--exclude-standard", ...flags]);
  if (code !== 0) throw new Refusal(`git cannot list the files of ${dir}: ${stderr.trim()}`);
  return [...new Set(stdout.split("\0").filter(Boolean).map((path) => path.replace(/\/$/, "")))];
}

async function addListed(top: string, prefix: string, source: Listing): Promise<void> {
  for (const name of await listed(join(top, prefix), "--others", "--ignored", "--directory")) {
    source.ignored.push(prefix + name);
  }
  for (const name of await listed(join(top, prefix), "--cached", "--others")) {
    const path = prefix + name;
    if (!lstatOf(join(top, path))?.isDirectory) source.own.push(path);
    else if (lstatOf(join(top, path, ".git"))) {
      source.submodules.push(path);
      await addListed(top, `${path}/`, source);
    }
  }
}

/** Where a link points in the copy, or null when it leaves the repository. An interpreter's link may. */
function linkInCopy(top: string, path: string, { environments }: Source): string | null {
  const from = dirname(join(top, path));
  const named = resolve(from, Deno.readLinkSync(join(top, path)));
  const target = isInside(top, named) ? named : join(realPath(dirname(named)), basename(named));
  if (isInside(top, target)) return relative(from, target) || ".";
  return environments.some((folder) => path.startsWith(`${folder}/bin/python`)) ? named : null;
}

/** Lists the files to copy, less those that `leftOut` names. Refuses more than the limit before anything is copied. */
export async function readSource(
  top: string,
  leftOut: (path: string, inDependency: boolean) => boolean,
  signal: AbortSignal,
  limit: typeof SIZE_LIMIT = SIZE_LIMIT,
): Promise<Source> {
  const listing: Listing = { own: [], ignored: [], submodules: [] };
  await addListed(top, "", listing);
  // An environment may be ignored by a file of its own, and git then lists what is in it.
  const folders = listing.ignored.map((path) => path.replace(/\/pyvenv\.cfg$/, ""));
  const environments = [...new Set(folders.filter((path) => statOf(join(top, path, "pyvenv.cfg"))))];
  const dependencies = [...environments, ...listing.ignored.filter((path) => DEPENDENCY.test(basename(path)))];
  const source: Source = { ...listing, environments, dependencies, entries: new Map() };

  let bytes = 0;
  const add = async (path: string, inDependency: boolean): Promise<void> => {
    if (source.entries.has(path) || leftOut(path, inDependency)) return;
    const info = lstatOf(join(top, path));
    if (info?.isDirectory && !/^(\.git|__pycache__|\.cache)$/.test(basename(path))) {
      for (const { name } of [...Deno.readDirSync(join(top, path))]) await add(`${path}/${name}`, inDependency);
    } else if (info?.isSymlink) {
      const target = linkInCopy(top, path, source);
      if (target !== null) source.entries.set(path, target);
    } else if (info?.isFile && basename(path) !== ".git") {
      source.entries.set(path, null);
      bytes += info.size;
    }
    if (source.entries.size > limit.files || bytes > limit.bytes) {
      const size = `${limit.files.toLocaleString("en")} files or ${limit.bytes / 1024 ** 3} GiB`;
      throw new Refusal(
        `${top} is too large to copy for a run: with its dependencies it is over the limit of ${size}.`,
      );
    }
    await yieldAtTimes(source.entries.size, signal);
  };
  // A tracked file whose folder has since become a link would be read from wherever that points.
  const isPlain = new Map([...new Set(source.own.map((path) => dirname(join(top, path))))]
    .map((folder) => [folder, realPath(folder) === folder]));
  for (const path of source.own) if (isPlain.get(dirname(join(top, path)))) await add(path, false);
  for (const path of source.dependencies) await add(path, true);
  source.own = source.own.filter((path) => source.entries.get(path) === null);
  return source;
}
