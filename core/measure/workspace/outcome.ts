// What a run changed in its copy. Git never runs in the copy, whose configuration the run could have written.
import { dirname, join } from "@std/path";
import { diffArrays } from "diff";
import { ifReachable } from "../../base/errors.ts";
import { lstatOf } from "../../base/store/paths.ts";
import { compareText } from "../../base/text.ts";
import type { ChangedFile } from "../../host/client.ts";
import { plainFilesIn } from "../../host/scratch.ts";
import { ownGit } from "./git_history.ts";
import type { Slot, Texts } from "./slot.ts";
import { fromProject, smallText } from "./template.ts";

const MAX_FILES = 1000;
/** Past so many edits in one file, all of it counts as rewritten. */
const MAX_EDITS = 2000;

interface Outcome {
  changes: ChangedFile[];
  commits: string[];
  created: Map<string, string>;
  /** Why the run cannot be judged. */
  problem: string | null;
}

/** What is at a path that is reached through no link, since a link that the run made may point anywhere. */
function plainAt(top: string, path: string): Deno.FileInfo | null {
  const folder = dirname(join(top, path));
  return ifReachable(() => Deno.realPathSync(folder) === folder ? lstatOf(join(top, path)) : null);
}

function filesAt(top: string, path: string): string[] {
  const info = plainAt(top, path);
  return info?.isDirectory ? [...plainFilesIn(top, path && `${path}/`)] : info?.isFile ? [path] : [];
}

function linesOf(text: string | null | undefined): string[] {
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
}

function lineChanges(before: string[], after: string[]): Pick<ChangedFile, "added" | "removed"> {
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (!parts) return { added: after, removed: before };
  const side = (key: "added" | "removed"): string[] => parts.flatMap((part) => part[key] ? part.value : []);
  return { added: side("added"), removed: side("removed") };
}

/** Those of every branch, and of none, less those that were amended or undone. */
async function newCommits({ top, template }: Slot): Promise<string[]> {
  const read = (path: string): string => plainAt(top, path) ? smallText(join(top, path)) ?? "" : "";
  const tips = [".git/HEAD", ".git/packed-refs", ...filesAt(top, ".git/refs/heads")]
    .flatMap((path) => read(path).match(/^[0-9a-f]{40,64}\b/gm) ?? []);
  if (tips.length === 0 || !plainAt(top, ".git/objects")?.isDirectory) return [];
  const args = ["log", "-z", "--format=%B", "--reverse", "--date-order", "--ignore-missing", ...tips, "--not", "--all"];
  const { stdout } = await ownGit(template.dir, args, "", [join(top, ".git/objects")]);
  return stdout.split("\0").map((message) => message.trim()).filter(Boolean);
}

export async function outcomeOf(slot: Slot, texts: Texts): Promise<Outcome> {
  const { top, template } = slot;
  const touched = slot.differences().filter((path) => !/(^|\/)\.git(\/|$)/.test(path))
    .flatMap((path) => [...filesAt(template.dir, path), ...filesAt(top, path)]);
  const all = [...new Set([...touched, ...texts.keys()])].sort(compareText);
  const asked = all.filter((path) => !template.ruleFiles.has(path) && !texts.has(path)).map((path) => `./${path}\0`);
  const ignored = new Set(
    (await ownGit(template.dir, ["check-ignore", "-z", "--stdin"], asked.join(""))).stdout.split("\0"),
  );
  const paths = all.filter((path) => !ignored.has(`./${path}`));

  const outcome: Outcome = { changes: [], commits: await newCommits(slot), created: new Map(), problem: null };
  if (paths.length > MAX_FILES) {
    return { ...outcome, problem: `the run changed more than the limit of ${MAX_FILES} files` };
  }
  // Undefined for no file, and null for one with no lines to show.
  const read = (dir: string, path: string): string | null | undefined =>
    plainAt(dir, path)?.isFile ? ifReachable(() => smallText(join(dir, path))) : undefined;
  for (const path of paths) {
    const before = texts.has(path) ? texts.get(path)?.replace(/^\uFEFF/, "") : read(template.dir, path);
    const after = read(top, path);
    if (before === after && before !== null) continue;
    const status = before === undefined ? "added" : after === undefined ? "deleted" : "changed";
    const name = fromProject(template, path);
    outcome.changes.push({ path: name, status, ...lineChanges(linesOf(before), linesOf(after)) });
    if (status === "added") outcome.created.set(name, after ?? "");
  }
  return outcome;
}
