// Losses beyond the project: deleted folders, and overwritten devices.
import { dirname, join, resolve } from "@std/path";
import { checkoutAt, resolvedPath } from "../../core/base/git/checkout.ts";
import type { GitQueries } from "../../core/base/git/query.ts";
import { ifReachable } from "../../core/base/errors.ts";
import { type Env, type ShellAnalysis, type ShellCommand, textsOf } from "../../core/base/shell/analysis.ts";
import { homeDir, isInside, lookAt } from "../../core/base/store/paths.ts";
import type { GateContext } from "../kit/gate.ts";
import { deletedPath, emptiedFolders } from "./deletions.ts";
import type { CommandLoss } from "./git.ts";
import { CannotTell, Repository } from "./repository.ts";

/** A device that stores something. Terminals, serial ports and the like do not. */
const DEVICE = /^\/dev\/(?!shm\/|pts\/|tty|cu\.|fd\/|std|u?random$|null$|zero$|console$|kmsg$|log$|clipboard$)./;

const homeOf = (env: Env): string => resolvedPath(env("HOME") || homeDir());

/** Whether the path is in a folder for temporary files or caches. A home folder inside one is not temporary. */
export function isTemporary(path: string, env: Env): boolean {
  const home = homeOf(env);
  const folders = [
    ...["/tmp", "/var/tmp", "/var/folders", "/dev/shm", join(home, ".cache"), join(home, "Library", "Caches")],
    ...["TMPDIR", "TEMP", "TMP", "XDG_CACHE_HOME"].flatMap((name) => env(name) || []),
  ].map(resolvedPath);
  return folders.some((folder) => isInside(folder, path) && (!isInside(home, path) || isInside(home, folder)));
}

function formatsDevice({ program, args }: ShellCommand): boolean {
  const texts = textsOf(args);
  if (/^(?:format-volume|clear-disk)$/.test(program)) return true;
  if (program === "diskutil") return /^(?:erase|zero|secureErase|partition|reformat)/i.test(texts[0] ?? "");
  const erases = /^(?:mkfs(?:\..+)?|mke2fs|mkswap|blkdiscard|newfs(?:_.+)?)$/.test(program) ||
    /^(?:parted|cryptsetup)$/.test(program) && texts.some((text) => /^(?:mklabel|mktable|rm|luksFormat)$/.test(text)) ||
    /^(?:wipefs|sgdisk)$/.test(program) && texts.some((text) => /^(?:-\w*[aoZz]|--all|--zap)/.test(text));
  return erases && texts.some((text) => DEVICE.test(text));
}

/** Whether nothing goes with the path: it is a link or an empty folder, or a commit has all that it holds. */
async function holdsNothing(path: string, folder: string, git: GitQueries): Promise<boolean> {
  const info = ifReachable(() => Deno.lstatSync(path));
  if (info?.isSymlink || ifReachable(() => Deno.readDirSync(path)[Symbol.iterator]().next().done)) return true;
  const checkout = checkoutAt(folder);
  if (!checkout || isInside(folder, checkout.commonDir) || isInside(checkout.commonDir, folder)) return false;
  const repo = new Repository(git, { dir: checkout.top });
  try {
    return (await repo.uncommitted([`:(literal)${folder}`], "--ignored=matching")).length === 0;
  } catch (error) {
    if (error instanceof CannotTell) return false;
    throw error;
  }
}

/** The first write to a device, or recursive deletion outside the project and the temporary folders. */
export async function lossOutside(
  analysis: ShellAnalysis,
  git: GitQueries,
  { projectDir, env }: Pick<GateContext, "projectDir" | "env">,
): Promise<CommandLoss | null> {
  const { commands, writes } = analysis;
  const device = commands.find(formatsDevice) ??
    writes.find(({ kind, path, written }) => kind === "write" && DEVICE.test(path ?? written));
  if (device) {
    const instead = "Write to an image file.";
    return { source: device.source, harm: "overwrite a device", instead, class: "device_write" };
  }
  const emptied = emptiedFolders(analysis).filter(({ folder }) => lookAt(folder))
    .map(({ folder, source }) => ({ path: folder, written: folder, source, glob: undefined }));
  const deleted = writes.filter(({ recursive, byGit }) => recursive && !byGit);
  for (const { path, glob, written, source } of [...deleted, ...emptied]) {
    const named = path ?? glob;
    if (!named) continue;
    const target = deletedPath(named, written);
    // For a glob, the folder that holds all its matches.
    const folder = path ? target : resolve(dirname(`${target.split(/[*?[]/, 1)[0]}_`));
    if (isInside(resolvedPath(projectDir), folder) || isTemporary(folder, env)) continue;
    // The rest of the project's repository, and its other worktrees, are the project too.
    const around = checkoutAt(path ? dirname(folder) : folder);
    const isOwn = around && around.commonDir === checkoutAt(projectDir)?.commonDir &&
      !isInside(around.top, homeOf(env));
    if (isOwn || await holdsNothing(target, folder, git)) continue;
    const instead = "Move it to a temporary folder.";
    const blind = [folder, projectDir].some((path) => !lookAt(path));
    return { source, harm: `delete ${target} outside the project`, instead, class: "recursive_delete", blind };
  }
  return null;
}
