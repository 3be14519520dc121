// Paths as git writes them: from the top of the project, with forward slashes on every system.

/** The last part of a path. */
export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The folder that holds a path. The top is the empty path. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** `path` as read from `folder`, with no dots and no closing slash. Null when it leaves the project. */
export function pathFrom(folder: string, path: string): string | null {
  const parts: string[] = [];
  for (const part of `${folder}/${path}`.split("/")) {
    if (part === ".." && parts.pop() === undefined) return null;
    if (!["", ".", ".."].includes(part)) parts.push(part);
  }
  return parts.join("/");
}
