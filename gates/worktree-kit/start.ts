import { isGuarded, isOptedIn, MARKER, owningCheckout } from "../../core/base/git/worktree_marker.ts";
import { selfCommand } from "../../core/base/process/self.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { readText } from "../../core/base/store/files.ts";
import { homeDir, realPath, userPath } from "../../core/base/store/paths.ts";
import type { Result } from "../kit/gate.ts";
import type { Config } from "./gate.ts";

export function howToEnter(): string {
  const command = [...selfCommand(), "task", "worktree-kit", "post-enter"].map(shellQuote).join(" ");
  return `Call EnterWorktree, run \`${command}\` in the new worktree, and make your changes there.`;
}

function rosterWarning(top: string, roster: string): Result {
  const text = readText(userPath(homeDir(), roster));
  if (text === null) return { notice: `the roster ${roster} does not exist.` };
  const listed = text.split("\n").map((line) => line.trim()).filter(Boolean);
  if (!listed.some((line) => realPath(userPath(homeDir(), line)) === top)) return {};
  const notice = `${top} is on the roster but has no ${MARKER}, so its main checkout is not guarded. ` +
    "Create that file, or take the repository off the roster.";
  return { notice, context: [{ text: `Tell the user: ${notice}`, priority: 80 }] };
}

export function sessionStart(cwd: string, { roster }: Config): Result {
  const checkout = owningCheckout(cwd);
  const mainTop = checkout?.mainTop;
  if (!mainTop) return {};
  if (!isOptedIn(checkout)) return roster ? rosterWarning(mainTop, roster) : {};
  const text = `This session is in the repository's main checkout, where edits are refused. Reading is fine. ` +
    `Before your first change: ${howToEnter()}`;
  return {
    ...isGuarded(checkout) && { context: [{ text, priority: 80 }] },
    effects: [{ kind: "task", name: "show-notices", args: [mainTop], detached: false }],
  };
}
