// The repository's automerge script, which decides whether a worktree may be merged.
import { join } from "@std/path";
import { sha256 } from "../../core/base/hash.ts";
import { readExact } from "../../core/base/store/files.ts";
import { type Trustable, untrusted } from "../../core/base/trust.ts";

export const SCRIPT = ".claude/automerge-gate.sh";
export const NOT_TRUSTED: string =
  `${SCRIPT} is not trusted as it is now. Read it, then run trimwrit trust in an up-to-date main checkout.`;

export function readScript(top: string): string | null {
  return readExact(join(top, SCRIPT));
}

function trustable(text: string): Trustable {
  const why = "runs when a session ends, and lets its worktree be pushed to the default branch";
  return { name: SCRIPT, why, digest: sha256(text) };
}

export function trustables(mainTop: string): Trustable[] {
  const text = readScript(mainTop);
  return text === null ? [] : [trustable(text)];
}

export function isTrusted(mainTop: string, text: string): boolean {
  return untrusted(mainTop, [trustable(text)]).length === 0;
}
