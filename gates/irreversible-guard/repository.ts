// What a repository holds that exists nowhere else.
import { Refusal } from "../../core/base/errors.ts";
import type { GitPlace } from "../../core/base/git/call.ts";
import type { GitQueries } from "../../core/base/git/query.ts";

/** Git gave no answer, or the command leaves open what to ask. */
export class CannotTell extends Error {}

/** One line of `git status`: the state in the index and in the working tree, and the path from the top. */
interface Entry {
  state: string;
  path: string;
}

export class Repository {
  constructor(readonly git: GitQueries, readonly place: Partial<GitPlace> & { dir: string }) {}

  /** Git's answer, split at line breaks or, under `-z`, at NULs. Null when git fails. */
  async linesOrNull(...args: string[]): Promise<string[] | null> {
    const { dir, gitDir, workTree } = this.place;
    const where = [...gitDir ? ["--git-dir", gitDir] : [], ...workTree ? ["--work-tree", workTree] : []];
    const answer = await this.git.answer(dir, ...where, ...args).catch((error) => {
      throw error instanceof Refusal ? new CannotTell() : error;
    });
    return answer?.split(args.includes("-z") ? "\0" : "\n").filter(Boolean) ?? null;
  }

  async lines(...args: string[]): Promise<string[]> {
    const lines = await this.linesOrNull(...args);
    if (lines === null) throw new CannotTell();
    return lines;
  }

  async isRevision(name: string): Promise<boolean> {
    return !name.startsWith("-") && await this.linesOrNull("rev-parse", "--verify", "-q", name) !== null;
  }

  /** The files with content that no commit has. A deleted one has none. */
  async uncommitted(paths: string[] = [], ...options: string[]): Promise<Entry[]> {
    const lines = await this.lines("status", "--porcelain", "-z", "--no-renames", "-uall", ...options, "--", ...paths);
    return lines.map((line) => ({ state: line.slice(0, 2), path: line.slice(3) }))
      .filter(({ state }) => state !== " D" && state !== "D ");
  }

  /** Whether a ref has commits that no other branch or tag has, leaving aside those of these names. */
  async holdsAlone(ref: string, names: readonly string[]): Promise<boolean> {
    const kinds = ["refs/heads", "refs/remotes", "refs/tags"];
    const holders = await this.lines("for-each-ref", "--format=%(refname)", `--contains=${ref}`, ...kinds);
    return holders.every((holder) =>
      holder === ref || ["HEAD", ...names].includes(holder.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, ""))
    );
  }

  /** Whether a stash has a change that is in neither the working tree nor the last commit. */
  async isUnapplied(stash: string): Promise<boolean> {
    if (await this.isRevision(`${stash}^3`) && (await this.lines("ls-tree", "--full-tree", `${stash}^3`)).length > 0) {
      return true;
    }
    const differing = (...commits: string[]): Promise<string[]> =>
      this.lines("diff", "--name-only", "--no-renames", "--no-relative", "-z", ...commits, "--");
    const changed = new Set(await differing(`${stash}^1`, stash));
    const lacks = async (...commits: string[]): Promise<boolean> =>
      (await differing(stash, ...commits)).some((path) => changed.has(path));
    return await lacks() && await lacks("HEAD");
  }
}
