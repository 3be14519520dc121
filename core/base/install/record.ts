// The private list of what trimwrit has put into other programs' files, so that all of it can be taken out again.
import { join } from "@std/path";
import * as v from "valibot";
import { validateJson } from "../validate.ts";
import { readText, writeJson } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { ensureStateDir, stateDir } from "../store/paths.ts";

const Installation = v.looseObject({
  /** Says who can remove it, such as `settings`. */
  kind: v.string(),
  /** Where it is: an absolute path, or another name that is unique in its kind. */
  place: v.string(),
  /** Whatever else its removal needs. */
  details: v.optional(v.record(v.string(), v.string()), {}),
});
const InstallRecord = v.looseObject({ version: v.literal(1), installed: v.array(Installation) });

export type Installation = v.InferOutput<typeof Installation>;

function recordPath(): string {
  return join(stateDir(), "installed.json");
}

/** Everything that is installed on this machine, of every kind. */
export function installations(): Installation[] {
  const text = readText(recordPath());
  return text === null ? [] : validateJson(InstallRecord, text, recordPath()).installed;
}

/** Runs work while no other process installs or uninstalls. Calls may nest. */
export function withInstallLock<T>(work: () => T): T {
  ensureStateDir();
  return withLock(recordPath(), work);
}

function replace(kind: string, place: string, replacement: Installation[]): void {
  withInstallLock(() => {
    const others = installations().filter((item) => item.kind !== kind || item.place !== place);
    writeJson(recordPath(), { version: 1, installed: [...others, ...replacement] });
  });
}

/** Call it before the change is made, so that a crash in between leaves nothing unrecorded. */
export function recordInstallation(item: Installation): void {
  replace(item.kind, item.place, [item]);
}

export function forgetInstallation({ kind, place }: Pick<Installation, "kind" | "place">): void {
  replace(kind, place, []);
}
