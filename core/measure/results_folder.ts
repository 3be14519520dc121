import { join } from "@std/path";
import { writeIfAbsent } from "../store/files.ts";
import { type Root, withRootLock } from "../store/root.ts";

/**
 * Holds the root's lock while results are written. History is what a team commits, and merges line by line. Evidence
 * holds whole answers, and `latest.json` is rebuilt from history for free, so git leaves both out.
 */
export function writingResults<T>(root: Root, work: () => T): T {
  return withRootLock(root, () => {
    writeIfAbsent(join(root.results, ".gitattributes"), "history.jsonl merge=union\n");
    writeIfAbsent(join(root.results, ".gitignore"), "runs/\nlatest.json*\n");
    return work();
  });
}
