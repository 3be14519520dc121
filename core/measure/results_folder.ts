// Where results are written: the history, the evidence of each run, and `latest.json`.
import { join } from "@std/path";
import { memoized } from "../base/memo.ts";
import { alone } from "../base/store/command_lock.ts";
import { mapTexts, withoutSecrets } from "../base/store/committed.ts";
import { checkWritable, readText, writeAtomic, writeIfAbsent, writeJson } from "../base/store/files.ts";
import { appendJsonl } from "../base/store/jsonl.ts";
import { ensureStateDir, realPath, statOf, userPath } from "../base/store/paths.ts";
import { privacyIn, privateEvals } from "../base/store/private.ts";
import { type Root, withRootLock } from "../base/store/root.ts";
import { oneLine } from "../base/text.ts";
import { PROMPT_FILE } from "../cases/discover.ts";
import type { Answer } from "../host/client.ts";
import { host } from "../host/registry.ts";
import { readIfSound } from "./stored.ts";

/**
 * Holds the root's lock while results are written. History is what a team commits, and merges line by line. Evidence
 * holds whole answers, and `latest.json` only repeats what history says, so git leaves both out.
 */
function writingResults<T>(root: Root, work: () => T): T {
  return withRootLock(root, () => {
    writeIfAbsent(join(root.results, ".gitattributes"), "history.jsonl merge=union\n");
    writeIfAbsent(join(root.results, ".gitignore"), "runs/\nlatest.json*\n");
    return work();
  });
}

/** Where the runs of private cases and files go. */
function privateResults(root: Root): string {
  return join(privateEvals(root), "results");
}

/** The history that a team commits, and this machine's own. Together they are every stored run. */
export function historyPaths(root: Root): [shared: string, own: string] {
  return [join(root.results, "history.jsonl"), join(privateResults(root), "history.jsonl")];
}

const privacyOnce = memoized(privacyIn);

/** Whether the runs of this case, on these files, would give away something private if they were in `root.results`. */
function isPrivateRun(root: Root, caseName: string, targets: readonly string[]): boolean {
  const isPrivate = privacyOnce(root);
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

/** The head of a run's evidence file. A field with no value is left out. */
export interface Evidence {
  name: string;
  fields: (readonly [name: string, value: unknown])[];
}

/** Writes what the model said and how it was graded, so that a number can be traced to the answers behind it. */
export function writeEvidence(root: Root, folder: string, { name, fields }: Evidence, answer: Answer): void {
  const head = fields.flatMap(([key, value]) => (value ?? null) === null ? [] : [oneLine(`${key}: ${value}`)]);
  const json = (title: string, value: unknown): string =>
    `\n## ${title}\n\n\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\`\n`;
  const details = json("tools", answer.toolCalls) + (answer.work ? json("changes", answer.work.changes) : "");
  const text = `---\n${head.join("\n")}\n---\n\n## final message\n\n${answer.text}\n${details}`;
  const results = isPrivateRun(root, folder, []) ? privateResults(root) : root.results;
  const file = `${host.name === "claude" ? "" : `${host.name}-`}${name}.md`;
  writingResults(root, () => writeAtomic(join(results, "runs", folder, file), text));
}

/** The newest summary of each case on Claude Code, for people and their scripts. No verdict is read from it. */
export function latestPath(root: Root): string {
  return join(root.results, "latest.json");
}

export function isLatestDamaged(root: Root): boolean {
  return statOf(latestPath(root)) !== null && readIfSound(latestPath(root)) === null;
}

/** Replaces these cases' summaries and keeps the others. A file that cannot be read is set aside, not overwritten. */
export function updateLatest(root: Root, summaries: readonly { name: string; summary: object }[]): void {
  if (summaries.length === 0 || host.name !== "claude") return;
  const path = latestPath(root);
  writingResults(root, () => {
    if (isLatestDamaged(root)) Deno.renameSync(path, `${path}.damaged`);
    const earlier: object = JSON.parse(readText(path) ?? "{}");
    const at = new Date().toISOString();
    const fresh = Object.fromEntries(summaries.map(({ name, summary }) => [name, { ...summary, at }]));
    writeJson(path, { ...earlier, ...fresh });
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
