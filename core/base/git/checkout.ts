// Finds repositories from their files alone, since starting git would be a large part of a hook's whole time.
import { basename, dirname, join, resolve } from "@std/path";
import { plainText } from "../text.ts";
import { outputOf } from "../process/quick.ts";
import { realPath, statOf } from "../store/paths.ts";
import { ifReachable } from "../errors.ts";

/** One working tree. Paths are real. A project is its `commonDir`. */
export interface Checkout {
  top: string;
  gitDir: string;
  commonDir: string;
  /** False in a linked worktree. A submodule is the main checkout of its own repository. */
  isMain: boolean;
  /** Null when the repository is bare, or its git folder does not tell. */
  mainTop: string | null;
  /** Null when HEAD is detached. */
  branch: string | null;
}

/** The working tree that holds the path, which need not exist. */
export function checkoutAt(path: string): Checkout | null {
  for (let top = resolvedPath(path);; top = dirname(top)) {
    const gitDir = ifReachable(() => gitDirAt(join(top, ".git")));
    if (gitDir !== null) return describe(gitDir, top);
    if (dirname(top) === top) return null;
  }
}

/** The checkout whose git folder (or `.git` file) this is. For a bare repository, `top` is that folder. */
export function checkoutOfGitDir(path: string): Checkout | null {
  const gitDir = gitDirAt(path);
  if (gitDir === null) return null;
  const link = pointer(gitDir, "gitdir");
  return describe(gitDir, link === null ? mainTopOf(gitDir) ?? gitDir : dirname(link));
}

function branchIn(head: string): string | null {
  return /^(?:ref: )?refs\/heads\/(\S+)/.exec(head)?.[1] ?? null;
}

/** Only git can read the reftable format. */
function askBranch(gitDir: string): string | null {
  return branchIn(outputOf(["git", "--git-dir", gitDir, "symbolic-ref", "--quiet", "HEAD"], Deno.env.toObject()) ?? "");
}

/** The real path, or the absolute one where the system bars a look. */
export function resolvedPath(path: string): string {
  return ifReachable(() => realPath(resolve(path))) ?? resolve(path);
}

/** Git's files are in no set encoding, so a byte that is not UTF-8 is no fault here. */
function readText(path: string): string | null {
  return statOf(path)?.isFile ? plainText(new TextDecoder().decode(Deno.readFileSync(path))) : null;
}

function describe(gitDir: string, top: string): Checkout {
  const commonDir = pointer(gitDir, "commondir") ?? gitDir;
  const isMain = commonDir === gitDir;
  const mainTop = isMain && top !== gitDir ? top : mainTopOf(commonDir);
  let branch = branchIn(readText(join(gitDir, "HEAD")) ?? "");
  return {
    ...{ top, gitDir, commonDir, isMain, mainTop },
    // With reftable the file holds only this stand-in. Few callers need the branch, so git is started when one does.
    get branch(): string | null {
      return branch === ".invalid" ? branch = askBranch(gitDir) : branch;
    },
  };
}

function gitDirAt(path: string): string | null {
  const target = statOf(path)?.isFile ? /^gitdir: (.+)/.exec(readText(path) ?? "")?.[1] : path;
  if (target === undefined) return null;
  const gitDir = resolve(dirname(path), target.trimEnd());
  return statOf(join(gitDir, "HEAD")) === null ? null : realPath(gitDir);
}

/** The path that one of git's one-line files holds. */
function pointer(gitDir: string, name: string): string | null {
  const text = readText(join(gitDir, name))?.trim();
  return text ? realPath(resolve(gitDir, text)) : null;
}

function mainTopOf(commonDir: string): string | null {
  const config = readText(join(commonDir, "config")) ?? "";
  if (/^[ \t]*bare[ \t]*=[ \t]*true/im.test(config)) return null;
  const worktree = /^[ \t]*worktree[ \t]*=[ \t]*"?([^"\n]+)/im.exec(config)?.[1];
  if (worktree !== undefined) return realPath(resolve(commonDir, worktree.trimEnd()));
  return basename(commonDir) === ".git" ? dirname(commonDir) : null;
}
