import { loadCase } from "../../cases/case.ts";
import { type CaseFolder, listCases } from "../../cases/discover.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import type { Root } from "../../base/store/root.ts";
import { type Evidence, readEvidence, type Result } from "./result.ts";
import { unlessFixable } from "../../base/errors.ts";

/** What could not be read. The rest is shown all the same. */
export interface Troubles {
  damage: Damage[];
  problems: string[];
}

export interface KnownCase extends CaseFolder, Evidence {
  /** Null when the case cannot be read. */
  prompt: string | null;
  graders: string[];
  /** Cases that were drafted together count together. */
  group: string | null;
}

/** Does the reading, or notes why it cannot be done. */
export function readOrNote<T>({ problems }: Troubles, read: () => T): T | null {
  return unlessFixable(read, (reason) => void problems.push(reason)) ?? null;
}

/** The root's cases with their evidence, under each name by which they can be cited: the folder's, and its number. */
export function readCases(
  root: Root,
  troubles: Troubles,
): { all: KnownCase[]; cited: Map<string, KnownCase[]>; onTasks: Map<string, Result> } {
  const { ofCase, onTasks } = readEvidence(root, (line) => troubles.damage.push(line));
  const all = listCases(root).map((folder): KnownCase => {
    const loaded = readOrNote(troubles, () => loadCase(folder));
    return {
      ...folder,
      prompt: loaded?.prompt.trim() ?? null,
      graders: loaded?.graders.map(({ name }) => name) ?? [],
      group: loaded?.drafted?.group ?? null,
      ...ofCase(folder.name),
    };
  });
  const byName = Map.groupBy(all, ({ name }) => name);
  return { all, onTasks, cited: new Map([...byName, ...Map.groupBy(all, ({ name }) => name.split("-", 1)[0]!)]) };
}
