import { dirname } from "@std/path";
import { writeAtomic } from "../base/store/files.ts";
import { statOf } from "../base/store/paths.ts";
import type { Root } from "../base/store/root.ts";
import { onDemandFolder } from "./on_demand.ts";
import type { RuleFile } from "./rule_files.ts";

/** A change to one file, in exact text. */
export interface Edit {
  path: string;
  name: string;
  before: string;
  after: string;
}

export function editOf({ path, name, text }: RuleFile, after: string): Edit {
  return { path, name, before: text, after };
}

/**
 * Writes the change. A deferred rule's file that it leaves empty is deleted. `record` runs just before the change
 * counts, when a full disk can no longer stop it.
 */
export function saveEdit(root: Root, { path, before, after }: Edit, record?: () => void): void {
  const emptied = after === "" && dirname(path) === onDemandFolder(root) && statOf(path) !== null;
  if (!emptied && after !== before) return writeAtomic(path, after, { whenReady: record });
  record?.();
  if (emptied) Deno.removeSync(path);
}
