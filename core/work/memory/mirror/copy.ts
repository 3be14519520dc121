import { join, relative, resolve, SEPARATOR } from "@std/path";
import type { Project } from "../../../base/git/project.ts";
import { host } from "../../../host/registry.ts";

/** Whether an absolute path is a page of the client's auto-memory. It does not touch the disk. */
export function isAutoMemory(path: string): boolean {
  if (!/\.md$/i.test(path)) return false;
  const [owner, folder, page] = relative(join(host.userDir(), "projects"), resolve(path)).split(SEPARATOR);
  return owner !== ".." && folder === "memory" && page !== undefined;
}

/** Keeps the text that an auto-memory page has now, so call it after the write. Any other path is left alone. */
export async function mirrorFile(project: Project, path: string): Promise<void> {
  if (isAutoMemory(path)) (await import("./stored.ts")).keepCopy(project, resolve(path));
}
