// The end of a session has nobody to talk to, so what happened then is kept for the next start in that repository.
import { join } from "@std/path";
import { shortHash } from "../../core/base/hash.ts";
import { localStamp } from "../../core/base/time.ts";
import { readText } from "../../core/base/store/files.ts";
import { withLock } from "../../core/base/store/lock.ts";
import { ensureStateDir } from "../../core/base/store/paths.ts";
import type { GateTask } from "../kit/gate.ts";
import { isTrusted, NOT_TRUSTED, readScript } from "./script.ts";

function noticesFile(mainTop: string): string {
  return join(ensureStateDir("worktree-news"), shortHash(mainTop));
}

/** Logs a line, and keeps it for the next session. */
export function leaveNotice(mainTop: string, line: string): void {
  const text = `${line.replace(/\p{Cc}+/gu, " ").trim()}\n`;
  const file = noticesFile(mainTop);
  withLock(file, () => Deno.writeTextFileSync(file, text, { append: true }));
  Deno.writeTextFileSync(join(ensureStateDir(), "worktree-kit.log"), `${localStamp()}\t${text}`, { append: true });
}

const showNotices: GateTask = ({ args: [mainTop = ""], say }) => {
  const file = noticesFile(mainTop);
  withLock(file, () => {
    const text = readText(file);
    if (text === null) return;
    text.trimEnd().split("\n").forEach((line) => say(line));
    Deno.removeSync(file);
  });
  const script = readScript(mainTop);
  if (script !== null && !isTrusted(mainTop, script)) say(`no worktree will be merged: ${NOT_TRUSTED}`);
};

export default showNotices;
