import { isSystemError } from "../errors.ts";

/** What `look` finds on disk, or null when the system bars the path: commands name others' folders, and long words. */
export function ifReachable<T>(look: () => T): T | null {
  try {
    return look();
  } catch (error) {
    if (isSystemError(error)) return null;
    throw error;
  }
}
