// A rule can be an exception to a line in another file, or be covered by one. So a run holds the files that a teammate's
// client loads beside the rule's own, and none that only this user has.
import { dirname, relative, SEPARATOR } from "@std/path";
import { checkoutAt } from "../base/git/checkout.ts";
import { memoized } from "../base/memo.ts";
import { isInside, realPath, statOf, userPath } from "../base/store/paths.ts";
import { isIgnored, isLocalName, privacyIn } from "../base/store/private.ts";
import type { Root } from "../base/store/root.ts";
import type { Stage } from "../host/client.ts";
import { allRuleFiles, harnessAt } from "../host/harness/harness.ts";
import { isGlobalRoot } from "../rules/files/on_demand.ts";
import { openRuleFile, type RuleFile } from "../rules/files/rule_files.ts";
import { pathFrom } from "./workspace/source.ts";

const FOR_ITS_FOLDER = /(?:CLAUDE(?:\.local)?|AGENTS(?:\.override)?|GEMINI)\.md$|\.claude[\\/]rules[\\/]/;

/** The shared rule files of a root, each read once. */
export class Company {
  /** Whether a teammate's clone lacks the file. */
  readonly isPersonal: (path: string) => boolean;
  /** Staging parses every file, and all the cases of a file share one `with` arm, as those of a rule share the other. */
  readonly stages = new Map<string, Stage>();
  #all?: RuleFile[];

  constructor(readonly root: Root) {
    const top = checkoutAt(root.dir)?.top;
    // Where git ignores the whole root, it does not tell one of its files from another.
    this.isPersonal = top === undefined || isGlobalRoot(root) || isIgnored(root.dir)
      ? (path) => isLocalName(path) || !isInside(realPath(root.dir), realPath(path))
      : privacyIn({ dir: top });
  }

  /** Every one that a run in a copy of the repository could load, at the start or later. */
  get all(): RuleFile[] {
    const { root } = this;
    return this.#all ??= allRuleFiles(root.dir).filter((name) => statOf(userPath(root.dir, name))?.isFile)
      .map((name) => openRuleFile(root, name)).filter(({ path }) => !this.isPersonal(path));
  }

  /** The other files that are in the prompt whenever these are, less those that come in as imports. */
  beside(files: readonly RuleFile[]): RuleFile[] {
    const folders = new Set([this.root.dir, ...files.map(({ path }) => this.#folderOf(path))]);
    const others = new Map([...folders].flatMap(this.#startsIn).map((file) => [realPath(file.path), file]));
    for (const { path } of files) others.delete(realPath(path));
    return [...others.values()];
  }

  /** The folder whose work a file speaks of. */
  #folderOf(path: string): string {
    const { dir } = this.root;
    if (!isInside(dir, path) || !FOR_ITS_FOLDER.test(path)) return dir;
    const parts = relative(dir, dirname(path)).split(SEPARATOR).filter(Boolean);
    return [dir, ...parts.slice(0, parts.includes(".claude") ? parts.indexOf(".claude") : undefined)].join(SEPARATOR);
  }

  readonly #startsIn = memoized((folder: string): RuleFile[] => {
    const { root } = this;
    const { pieces } = harnessAt(folder, { subfolders: false, lacks: this.isPersonal });
    return pieces.filter(({ kind, scope, always }) =>
      always && (kind === "instructions" || kind === "rule") && (scope !== "user" || isGlobalRoot(root))
    ).map(({ path }) => openRuleFile(root, pathFrom(realPath(root.dir), path)));
  });
}
