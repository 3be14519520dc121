// The shared rule files of a commit or of the working tree. Each is laid out in a scratch folder, where the host says
// what it would load, so both are read alike.
import { dirname, join, resolve } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { readGit } from "../../base/git/run.ts";
import { readExact } from "../../base/store/files.ts";
import { isInside, lstatOf, realPath } from "../../base/store/paths.ts";
import { isLocalName } from "../../base/store/private.ts";
import { plainText } from "../../base/text.ts";
import { harnessAt, readHead } from "../../host/harness/harness.ts";
import { isProse, type LoadedPiece } from "../../host/harness/piece.ts";
import { copyFiles } from "../../host/runner.ts";
import { writeSeeds } from "../../host/scratch.ts";
import { pathFrom } from "../workspace/source.ts";

/** The `when` of a file that every session starts with. */
export const ALWAYS = "always";
/** The `when` of a file that only other agents read. */
export const NEVER = "never";

export interface VersionFile {
  /** From the root, with forward slashes. */
  name: string;
  text: string;
  /** Equal for files that load on the same occasions. */
  when: string;
  isImport: boolean;
}

export interface Version {
  /** The scratch folder that stands for the top of the repository, and the root in it. */
  top: string;
  dir: string;
  files: VersionFile[];
  /** Whether it has any file of this name. */
  has(name: string): boolean;
}

/** Files by their path from the top. A link reads as its target. */
interface Tree {
  paths: Set<string>;
  read(path: string): Promise<{ text: string; isLink: boolean } | null>;
}

async function gitText(top: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await readGit(top, args);
  if (code !== 0) throw new Refusal(`--against: git ${args[0]} failed: ${stderr.trim()}. Fetch the whole commit.`);
  return stdout;
}

/** The full id of the commit. */
export async function commitOf(top: string, ref: string): Promise<string> {
  const { code, stdout } = await readGit(top, ["rev-parse", "--verify", "-q", "--end-of-options", `${ref}^{commit}`]);
  if (code === 0 && /^\w+$/.test(stdout.trim())) return stdout.trim();
  throw new Refusal(
    (await gitText(top, "rev-parse", "--is-shallow-repository")).trim() === "true"
      ? `--against: this shallow clone has no commit "${ref}". Run git fetch --unshallow, or in CI set fetch-depth: 0.`
      : `--against: "${ref}" is not a commit of this repository. Name a branch, a tag or a commit, or fetch it first.`,
  );
}

export async function commitTree(top: string, commit: string): Promise<Tree> {
  const listed = (await gitText(top, "ls-tree", "-rz", commit)).matchAll(/(\d+) blob (\w+)\t([^\0]+)\0/g);
  const blobs = new Map([...listed].map(([, mode, id, path]) => [path!, { id: id!, isLink: mode === "120000" }]));
  return {
    paths: new Set(blobs.keys()),
    async read(path) {
      const { id, isLink } = blobs.get(path)!;
      return { text: await gitText(top, "cat-file", "blob", id), isLink };
    },
  };
}

/** What a commit of everything would hold. */
export async function workingTree(top: string): Promise<Tree> {
  return {
    paths: new Set((await gitText(top, "ls-files", "-zco", "--exclude-standard")).split("\0").filter(Boolean)),
    read(path) {
      const [full, info] = [join(top, path), lstatOf(join(top, path))];
      const text = info?.isSymlink ? Deno.readLinkSync(full) : info?.isFile ? readExact(full) : null;
      return Promise.resolve(text === null ? null : { text, isLink: info!.isSymlink });
    },
  };
}

function whenOf(piece: LoadedPiece & { folder?: string }, text: string, top: string): string {
  const { always, hidden, kind, folder = "" } = piece;
  if (hidden) return NEVER;
  if (always) return ALWAYS;
  return JSON.stringify([folder && pathFrom(top, folder), kind === "rule" ? readHead(text).paths.toSorted() : []]);
}

/** Lays the tree out in `top`, a new folder. `project` is the way from there to the root. */
export async function readVersion(tree: Tree, top: string, project: string): Promise<Version> {
  const dir = join(top, project);
  Deno.mkdirSync(dir, { recursive: true });
  // The host finds subfolders through git, where there is a repository.
  await gitText(top, "init", "-q", "--template=");
  const all = [...tree.paths].filter((path) => !isLocalName(path));
  const tried = new Set<string>();
  const place = async (path: string): Promise<void> => {
    const to = join(top, path);
    if (tried.has(path) || !tree.paths.has(path) || isLocalName(path)) return;
    tried.add(path);
    const file = isInside(top, realPath(to)) && !/(^|\/)\.git\//i.test(path) ? await tree.read(path) : null;
    if (!file?.isLink) return writeSeeds(top, file ? [{ path, text: file.text }] : []);
    const target = resolve(dirname(to), file.text);
    if (!isInside(top, realPath(target))) return;
    const from = pathFrom(top, target);
    for (const each of all) if (each === from || (each.startsWith(`${from}/`) && isProse(each))) await place(each);
    Deno.mkdirSync(dirname(to), { recursive: true });
    Deno.symlinkSync(file.text, to);
  };
  for (const path of all) {
    if (copyFiles().rules.test(path) || /(^|\/)\.claude(\/rules|\/settings\.json)?$/.test(path)) await place(path);
  }
  // The host passes over a skill's folder, and an example with no code beside it.
  const folders = new Set([...tried].map((path) => dirname(path)));
  for (const folder of folders) await place(`${folder}/SKILL.md`);
  for (const names of all.map((path) => path.split("/"))) {
    for (const [at, name] of names.entries()) {
      const folder = names.slice(0, at).join("/");
      if (!/^\.|\.md$/.test(name) && folders.delete(folder)) writeSeeds(top, [{ path: `${folder}/(code)`, text: "" }]);
    }
  }
  const lacks = (path: string): boolean => !isInside(top, realPath(path));
  let harness = harnessAt(dir, { lacks });
  for (let known = -1; known < tried.size; harness = harnessAt(dir, { lacks })) {
    known = tried.size;
    for (const { target } of harness.idleImports) {
      // The way to it may lead through a link.
      const names = pathFrom(top, target).split("/");
      for (const at of names.keys()) await place(names.slice(0, at + 1).join("/"));
    }
  }
  const [unreadable] = harness.unreadable.filter(({ path }) => !lacks(path));
  if (unreadable) throw new Refusal(`${pathFrom(dir, unreadable.path)} cannot be read: ${unreadable.reason}`);
  const files = [...harness.pieces, ...harness.others]
    .filter(({ kind, path }) => ["instructions", "rule", "import"].includes(kind) && isProse(path) && !lacks(path))
    .map((piece) => {
      const text = plainText(readExact(piece.path) ?? "");
      const name = pathFrom(dir, piece.path);
      return { name, text, when: whenOf(piece, text, top), isImport: piece.kind === "import" };
    });
  return { top, dir, files, has: (name) => tree.paths.has(pathFrom(top, join(dir, name))) };
}
