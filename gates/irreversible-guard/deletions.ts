import { basename, dirname, join, resolve } from "@std/path";
import { resolvedPath } from "../../core/base/git/checkout.ts";
import type { Env, ShellAnalysis, ShellCommand, ShellWrite } from "../../core/base/shell/analysis.ts";
import { splitFind } from "../../core/base/shell/find.ts";
import { readOptions, RSYNC_VALUED } from "../../core/base/shell/options.ts";
import { GAP, withGaps } from "../../core/base/shell/gaps.ts";
import { matchesName } from "../../core/base/glob.ts";

/** A folder that must not go, as a real path, and what to call it. */
export interface KeptFolder {
  path: string;
  name: string;
}

/** A deletion that takes a kept folder or, where `lost` is null, may. */
interface Deletion {
  source: string;
  lost: KeptFolder | null;
}

/** The tests of `find` that pick some files out. `-type` and the depths leave nearly all. */
const SELECTS = /^-(?:i?(?:l?name|path|wholename|regex)|[acm](?:time|min)|newer\w*|size|empty|user|perm|inum|xtype)$/;

const isDeletion = ({ kind, byGit }: ShellWrite): boolean => kind === "delete" && !byGit;

function parts(path: string): string[] {
  return path.toLowerCase().split(/[\\/]/).filter(Boolean);
}

function takenWith(path: string, kept: readonly KeptFolder[], isGlob: boolean): KeptFolder | undefined {
  const route = parts(path);
  // Emptying a folder is as bad as deleting it.
  while (isGlob && /^\*+$/.test(route.at(-1) ?? "")) route.pop();
  const fits = (part: string, name: string): boolean => part === name || (isGlob && matchesName(part, name));
  return kept.find((folder) => {
    const names = parts(folder.path);
    return route.length <= names.length && route.every((part, at) => fits(part, names[at]!));
  });
}

/** The real path that goes. Deleting a link leaves what it points to, unless a slash follows its name. */
export function deletedPath(path: string, written: string): string {
  return /\/\.?$|^\.$/.test(written) ? resolvedPath(path) : join(resolvedPath(dirname(path)), basename(path));
}

/** The folders that a `find` with no selecting test, or a bare `ls` fed to `rm`, would empty. */
function emptiedBy({ program, args, dirs }: ShellCommand, deletesItems: boolean): string[] {
  const texts = (program === "find" ? splitFind(args).own : args).map(({ text }) => text);
  if (program === "ls" && deletesItems && texts.every((text) => /^(?:-|\.$)/.test(text))) {
    return dirs.flatMap((dir) => dir ? [resolvedPath(dir)] : []);
  }
  if (program !== "find" || !(deletesItems || texts.includes("-delete"))) return [];
  if (texts.some((text, at) => SELECTS.test(text) || (text === "-type" && !/^[fd]$/.test(texts[at + 1] ?? "")))) {
    return [];
  }
  const roots = args.slice(0, texts.findIndex((text) => /^(?:-\w\w|[(!])/.test(text)) >>> 0)
    .filter(({ text }) => !text.startsWith("-"));
  const named = roots.length > 0 ? roots.filter(({ known }) => known).map(({ text }) => text) : ["."];
  return dirs.flatMap((dir) => dir ? named.map((text) => resolvedPath(resolve(dir, text))) : []);
}

/** Whether the line deletes what one command feeds to another, with no filter between them. */
function deletesAllItems({ commands, writes }: ShellAnalysis): boolean {
  return writes.filter(isDeletion).some(({ written, source }) => written === "{}" && !source.includes("rmdir")) &&
    !commands.some(({ program }) => /grep$|^(?:mv|rmdir|rg|sed|awk|head|tail)$/.test(program));
}

/** The local folders in which `rsync --delete` would delete all that the source lacks. */
function mirroredBy({ args, dirs }: ShellCommand): string[] {
  const { has, options, operands } = readOptions(args, RSYNC_VALUED);
  const to = operands.pop();
  const deletes = options.some(({ name }) => /^--del(?:ete|$)/.test(name)) && !has("-n", "--dry-run", "--list-only");
  if (!deletes || !to?.known || /^[^/]{2,}:/.test(to.text)) return [];
  // A source with no slash at its end gets a folder of its own.
  const names = operands.map(({ text }) => /[/:]\.?$/.test(text) ? "." : basename(text.replace(/^[^/]*:/, "")));
  return dirs.flatMap((dir) => dir ? names.map((name) => resolvedPath(resolve(dir, to.text, name))) : []);
}

/** The folders that would be emptied file by file, as real paths. */
export function emptiedFolders(analysis: ShellAnalysis): { folder: string; source: string }[] {
  const deletesItems = deletesAllItems(analysis);
  return analysis.commands.flatMap((command, at, commands) => {
    const feedsRm = deletesItems && commands.slice(at + 1, at + 3).some(({ program }) => program === "rm");
    const folders = command.program === "rsync" ? mirroredBy(command) : emptiedBy(command, feedsRm);
    return folders.map((folder) => ({ folder, source: command.source }));
  });
}

function judgeUnknown(
  { written, source }: ShellWrite,
  dirs: ShellCommand["dirs"],
  kept: readonly KeptFolder[],
  known: string,
): Deletion | undefined {
  if (written.includes("{}") || /^(?:\$\(|`)find .*-i?name /.test(written.slice(0, 400))) return undefined;
  const [head = "", ...rest] = known.split(GAP);
  const name = known.split("/").findLast(Boolean) ?? "";
  for (const dir of known.startsWith("/") ? ["/"] : dirs) {
    if (dir && rest.length === 0) {
      const lost = takenWith(deletedPath(resolve(dir, known), known), kept, true);
      if (lost) return { source, lost };
    } else if (/[^\0*.]/.test(name)) {
      // A name of its own, as in `$DIR/build`, is ordinary clean-up.
      if (kept.some(({ path }) => basename(path) === name)) return { source, lost: null };
    } else if (!dir || takenWith(resolvedPath(resolve(dir, head)), kept, true)) return { source, lost: null };
  }
}

/** The deletions that take a kept folder, or may. */
export function deletionsOf(analysis: ShellAnalysis, kept: () => readonly KeptFolder[], env: Env): Deletion[] {
  const { commands, writes } = analysis;
  const deletes = writes.filter(isDeletion);
  if (deletes.length === 0) return [];
  const folders = kept();
  const dirs = new Map(commands.map(({ source, dirs }) => [source, dirs]));
  const found: Deletion[] = [];
  // `find ... | while read d` deletes what `xargs` would.
  const readsFound = commands.some(({ program, args }, at) =>
    program === "find" && commands[at + 1]?.program === "read" && args.some(({ text }) => SELECTS.test(text))
  );
  for (const write of deletes.filter(({ recursive, source }) => recursive || /\brecursive: ?true/.test(source))) {
    const { path, glob, written, source } = write;
    const named = path ?? glob;
    if (!named && readsFound && /^\$\{?[a-z]\w*\}?$/.test(written)) continue;
    const lost = named && takenWith(deletedPath(named, written), folders, path === null);
    const one = named
      ? lost && { source, lost }
      : judgeUnknown(write, dirs.get(source) ?? [null], folders, withGaps(written, env));
    if (one) found.push(one);
  }
  const deletesItems = deletesAllItems(analysis);
  for (const [at, command] of commands.entries()) {
    const feeds = command.program !== "ls" || Boolean(commands[at + 1]?.stdin);
    const lost = emptiedBy(command, deletesItems && feeds).map((root) => takenWith(root, folders, false)).find(Boolean);
    if (lost) found.push({ source: command.source, lost });
  }
  return found;
}
