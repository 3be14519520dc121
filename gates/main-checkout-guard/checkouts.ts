import { dirname } from "@std/path";
import { dirsOf, type GitCall, type GitPlace, pathsFrom } from "../../core/base/git/call.ts";
import { type Checkout, checkoutAt, checkoutOfGitDir, resolvedPath } from "../../core/base/git/checkout.ts";
import { creationOf } from "../../core/base/shell/creation.ts";
import { GitQueries } from "../../core/base/git/query.ts";
import type { ShellCommand, Word } from "../../core/base/shell/analysis.ts";
import type { GateContext } from "../kit/gate.ts";
import { isProtected } from "../../core/base/git/worktree_marker.ts";
import type { Config } from "./gate.ts";

/** The repositories, by common folder, that this session has seen protected. They stay so if the marker goes. */
export type State = string[];

/** The protected checkouts as they would be at one point of a command line. */
export class Checkouts {
  readonly git: GitQueries;
  /** The session's own checkout, if it is protected. */
  readonly session: Checkout | null;
  /** The repositories found to have opted in. */
  readonly seen = new Set<string>();
  /** By top level. Null is a new repository. */
  readonly #created = new Map<string, Checkout | null>();
  readonly #branches = new Map<string, Word>();

  constructor(cwd: string, private readonly context: GateContext<Config, State>) {
    this.git = new GitQueries(context.env);
    this.session = this.at(cwd);
  }

  /** The checkout that holds a path, if it is protected. */
  at(path: string): Checkout | null {
    const found = checkoutAt(path);
    for (let dir = resolvedPath(path); dir !== found?.top && dirname(dir) !== dir; dir = dirname(dir)) {
      if (this.#created.has(dir)) return this.#created.get(dir)!;
    }
    return this.#ifProtected(found);
  }

  /** The checkout whose HEAD and refs a call would use, if it is protected. */
  owner({ dir, gitDir }: GitPlace): Checkout | null {
    return gitDir === null ? this.at(dir) : this.#ifProtected(checkoutOfGitDir(gitDir));
  }

  isNew(top: string): boolean {
    return this.#created.has(top);
  }

  branchOf({ top, branch }: Checkout): Word {
    return this.#branches.get(top) ?? { text: branch ?? "$HEAD", known: branch !== null };
  }

  async defaultBranch({ mainTop, commonDir }: Checkout): Promise<string> {
    return this.context.config.default_branch || await this.git.defaultBranch(mainTop ?? commonDir) ||
      checkoutOfGitDir(commonDir)?.branch || "main";
  }

  /** Takes in the checkouts that a command creates and the branch that it switches to. */
  noteCommand(command: ShellCommand, call: GitCall | null): void {
    const created = creationOf(command, call);
    const switches = call?.verb === "checkout" || call?.verb === "switch";
    if (created === null && !switches) return;
    const owners = (call?.places ?? []).flatMap((place) => (place && this.owner(place)) ?? []);
    for (const top of created ? pathsFrom(dirsOf(command, call), created.path) : []) {
      const from = created!.kind === "worktree" ? owners[0] : undefined;
      this.#created.set(top, from ? { ...from, top, isMain: false } : null);
      if (created!.branch) this.#branches.set(top, created!.branch);
    }
    if (!switches) return;
    const named = call.operands.length === 1 && call.separator === null ? call.operands[0] : undefined;
    const branch = call.value("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan") ?? named;
    if (branch === undefined || branch.text === ".") return;
    for (const { top } of owners) this.#branches.set(top, branch.text === "-" ? { ...branch, known: false } : branch);
  }

  #ifProtected(checkout: Checkout | null): Checkout | null {
    if (checkout === null || this.seen.has(checkout.commonDir)) return checkout;
    const { config, projectDir } = this.context;
    if (isProtected(checkout, config.protected_roots, projectDir)) this.seen.add(checkout.commonDir);
    else if (!this.context.state()?.includes(checkout.commonDir)) return null;
    return checkout;
  }
}
