import { join } from "@std/path";
import { PROMPT_FILE } from "../cases/discover.ts";
import { checkWritable, writeIfAbsent } from "../base/store/files.ts";
import { mapTexts, withoutSecrets } from "../base/store/committed.ts";
import { appendJsonl } from "../base/store/jsonl.ts";
import { ensureStateDir, realPath, statOf, userPath } from "../base/store/paths.ts";
import { privacyIn, privateEvals } from "../base/store/private.ts";
import { type Root, withRootLock } from "../base/store/root.ts";
import { alone } from "../base/store/command_lock.ts";

/**
 * Holds the root's lock while results are written. History is what a team commits, and merges line by line. Evidence
 * holds whole answers, and `latest.json` only repeats what history says, so git leaves both out.
 */
export function writingResults<T>(root: Root, work: () => T): T {
  return withRootLock(root, () => {
    writeIfAbsent(join(root.results, ".gitattributes"), "history.jsonl merge=union\n");
    writeIfAbsent(join(root.results, ".gitignore"), "runs/\nlatest.json*\n");
    return work();
  });
}

/** Where the runs of private cases and files go. */
export function privateResults(root: Root): string {
  return join(privateEvals(root), "results");
}

/** The history that a team commits, and this machine's own. Together they are every stored run. */
export function historyPaths(root: Root): [shared: string, own: string] {
  return [join(root.results, "history.jsonl"), join(privateResults(root), "history.jsonl")];
}

const privacies = new WeakMap<Root, (path: string) => boolean>();

/** Whether the runs of this case, on these files, would give away something private if they were in `root.results`. */
export function isPrivateRun(root: Root, caseName: string, targets: readonly string[]): boolean {
  const isPrivate = privacies.get(root) ?? privacies.set(root, privacyIn(root)).get(root)!;
  if (statOf(join(privateEvals(root), caseName))) return true;
  const sources = [join(root.evals, caseName, PROMPT_FILE), ...targets.map((name) => userPath(root.dir, name))];
  return sources.some(isPrivate) && !isPrivate(historyPaths(root)[0]);
}

/** Appends each line to the history that may hold it. */
export function appendHistory(root: Root, lines: readonly Record<string, unknown>[]): void {
  const [shared, own] = historyPaths(root);
  const { true: hidden = [], false: open = [] } = Object.groupBy(
    lines,
    (line) => `${isPrivateRun(root, String(line.case), Array.isArray(line.target) ? line.target : [])}`,
  );
  writingResults(root, () => {
    if (hidden.length > 0) ensureStateDir();
    appendJsonl(own, hidden);
    appendJsonl(shared, open.map((line) => mapTexts(line, (text) => withoutSecrets(shared, text))));
  });
}

/** Refuses, while that is still free, a root in which what is paid for could not be stored. */
export function checkStorable(root: Root): void {
  const results = ["history.jsonl", "latest.json", join("runs", "any")].map((name) => join(root.results, name));
  for (const path of [...results, `${root.ledger}.lock`]) checkWritable(path);
}

/** Runs work as the only call that pays for this root's runs. Read the history inside it. Shards go side by side. */
export function measuringAlone<T>(root: Root, work: () => Promise<T>, [index, count] = [1, 1]): Promise<T> {
  const key = realPath(root.results);
  const busy = `another trimwrit is measuring in ${root.dir}, and this one would pay for the same runs`;
  if (count === 1) return alone({ key, busy }, work);
  return alone({ key, busy, shared: true }, () => alone({ key: `${key} ${index}/${count}`, busy }, work));
}
