// A rule can be an exception to a line in another file, or be covered by one. So a run holds the files that a teammate's
// client loads beside the rule's own, and none that only this user has.
import { dirname, relative, SEPARATOR } from "@std/path";
import { checkoutAt } from "../base/git/checkout.ts";
import { harnessAt } from "../host/harness/harness.ts";
import { isGlobalRoot } from "../rules/files/on_demand.ts";
import { openRuleFile, type RuleFile } from "../rules/files/rule_files.ts";
import { isInside, realPath } from "../base/store/paths.ts";
import { isIgnored, isLocalName, privacyIn } from "../base/store/private.ts";
import type { Root } from "../base/store/root.ts";
import { withSlashes } from "../base/platform.ts";

/** The shared rule files of a root, each read once. */
export class Company {
  /** Whether a teammate's clone lacks the file. */
  readonly isPersonal: (path: string) => boolean;
  readonly #starts = new Map<string, RuleFile[]>();

  constructor(readonly root: Root) {
    const top = checkoutAt(root.dir)?.top;
    // Where git ignores the whole root, it does not tell one of its files from another.
    this.isPersonal = top === undefined || isGlobalRoot(root) || isIgnored(root.dir)
      ? (path) => isLocalName(path) || !isInside(realPath(root.dir), realPath(path))
      : privacyIn({ dir: top });
  }

  /** The other files that are in the prompt whenever these are, less those that come in as imports. */
  beside(files: readonly RuleFile[]): RuleFile[] {
    const own = new Set(files.map(({ path }) => realPath(path)));
    const folders = new Set([this.root.dir, ...files.map(({ path }) => this.#folderOf(path))]);
    const all = [...folders].flatMap((folder) => this.#startsIn(folder));
    return [...new Map(all.map((file) => [realPath(file.path), file]))].filter(([real]) => !own.has(real))
      .map(([, file]) => file);
  }

  /** The folder whose work a file speaks of. */
  #folderOf(path: string): string {
    if (
      !isInside(this.root.dir, path) ||
      !/(?:CLAUDE(?:\.local)?|AGENTS(?:\.override)?|GEMINI)\.md$|\.claude[\\/]rules[\\/]/.test(path)
    ) {
      return this.root.dir;
    }
    const parts = relative(this.root.dir, dirname(path)).split(SEPARATOR).filter(Boolean);
    return [this.root.dir, ...parts.slice(0, parts.includes(".claude") ? parts.indexOf(".claude") : undefined)]
      .join(SEPARATOR);
  }

  #startsIn(folder: string): RuleFile[] {
    if (!this.#starts.has(folder)) {
      const { root } = this;
      const { pieces } = harnessAt(folder, { subfolders: false, lacks: this.isPersonal });
      const starts = pieces.filter(({ kind, scope, always }) =>
        always && (kind === "instructions" || kind === "rule") && (scope !== "user" || isGlobalRoot(root))
      );
      this.#starts.set(
        folder,
        starts.map(({ path }) => openRuleFile(root, withSlashes(relative(realPath(root.dir), path)))),
      );
    }
    return this.#starts.get(folder)!;
  }
}
