// The folders in which a client is started.
import { dirname, isAbsolute, join, relative } from "@std/path";
import { isInside } from "../../../base/store/paths.ts";
import type { Copy } from "../../client.ts";
import { abandonedScratch, makeScratch, removeTree } from "../../scratch.ts";

/** The project's folder and, in a copy of a repository, the top of that. */
export interface ProjectFolders {
  cwd: string;
  top?: string;
}

/** A copy of a repository, or a scratch folder. */
export interface Place extends ProjectFolders {
  /** For the client's own files. It starts empty, and is out of the model's reach. */
  home: string;
  temp: string;
  copy?: Copy;
}

/**
 * Lends `work` a place, and then removes what was ours, with any scratch folder that a killed process left. `onRemove`
 * gets the `cwd` of each.
 */
export async function inPlace<T>(
  copy: Copy | undefined,
  work: (place: Place) => Promise<T>,
  onRemove?: (cwd: string) => void,
): Promise<T> {
  const base = copy?.own ?? makeScratch();
  const { cwd, temp } = copy ?? { cwd: join(base, "project"), temp: join(base, "tmp") };
  const home = join(base, "home");
  try {
    for (const folder of [cwd, temp, home]) Deno.mkdirSync(folder, { recursive: true });
    return await work({ cwd, top: copy?.top, home, temp, copy });
  } finally {
    for (const folder of copy ? [home] : [base, ...abandonedScratch(dirname(base))]) {
      removeTree(folder);
      onRemove?.(copy?.cwd ?? join(folder, "project"));
    }
  }
}

/** A path in the copy, from the project's folder. Any other stays as it is. */
export function fromProject({ cwd, top = cwd }: ProjectFolders, path: string): string {
  return isAbsolute(path) && isInside(top, path) ? relative(cwd, path).replaceAll("\\", "/") || "." : path;
}

/** The input of a tool call, with the paths in it from the project's folder. */
export function inputFromProject(place: ProjectFolders, given: object): Record<string, unknown> {
  const input: Record<string, unknown> = { ...given };
  for (const key of ["file_path", "dir_path", "path"]) {
    if (typeof input[key] === "string") input[key] = fromProject(place, input[key]);
  }
  if (typeof input.command === "string") input.command = input.command.replaceAll(place.cwd, ".");
  return input;
}
