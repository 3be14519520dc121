import type { NewRow } from "../../rules/ledger/rows.ts";
import type { Edit } from "../../rules/files/rule_files.ts";
import { readExact } from "../../base/store/files.ts";
import { displayPath, realPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";

/** All that a renumbering changes. Edits are made first, so they name files by their old paths. */
export class RepairPlan {
  readonly renumbered: { kind: "correction" | "rule"; uid: string; from: string; to: string }[] = [];
  readonly moves: { from: string; to: string }[] = [];
  readonly rows: NewRow[] = [];
  /** What it cannot decide, for the user to look at. */
  readonly doubts: Set<string> = new Set();
  readonly #edits = new Map<string, Edit>();

  constructor(readonly root: Root) {}

  get edits(): Edit[] {
    return [...this.#edits.values()].filter(({ before, after }) => before !== after);
  }

  /** Changes a file's exact text, on top of earlier changes to it. */
  edit(path: string, change: (text: string) => string): void {
    const before = readExact(path) ?? "";
    const edit = this.#edits.get(realPath(path)) ??
      { path, name: displayPath(this.root.dir, path), before, after: before };
    this.#edits.set(realPath(path), { ...edit, after: change(edit.after) });
  }
}
