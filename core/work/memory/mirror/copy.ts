import { join } from "@std/path";
import { redact } from "../../../base/redact.ts";
import { utcStamp } from "../../../base/time.ts";
import type { Project } from "../../../base/git/project.ts";
import { readText, writeAtomic } from "../../../base/store/files.ts";
import { withLock } from "../../../base/store/lock.ts";
import { ensureStateDir } from "../../../base/store/paths.ts";
import { fingerprint } from "../../../base/store/session.ts";
import { memoryFolder } from "../../paths.ts";
import { attempt } from "../../../base/errors.ts";

/** The latest text of one auto-memory page, redacted. */
export interface Copy {
  /** Absolute. */
  path: string;
  /** ISO 8601. */
  mirrored: string;
  text: string;
}

export function mirrorFolder(project: Project): string {
  return join(memoryFolder(project), "mirror");
}

/** Null when the file is missing or damaged. */
export function readCopy(file: string): Copy | null {
  const { path, mirrored, text } = attempt(() => JSON.parse(Deno.readTextFileSync(file))) ?? {};
  return [path, mirrored, text].every((value) => typeof value === "string") ? { path, mirrored, text } : null;
}

/** Copies the page, and says what that did. The copy of a page that is gone stays. */
export function keepCopy(project: Project, path: string): "added" | "changed" | "unchanged" {
  ensureStateDir();
  // The page is read under the lock, or the slower of two hooks could store the older text.
  return withLock(mirrorFolder(project), () => {
    const page = readText(path);
    const file = join(mirrorFolder(project), `${fingerprint(path)}.json`);
    const before = readCopy(file);
    const text = page === null ? null : redact(page);
    if (text === null || text === before?.text) return "unchanged";
    writeAtomic(file, `${JSON.stringify({ path, mirrored: utcStamp(), text } satisfies Copy)}\n`);
    return before === null ? "added" : "changed";
  });
}
