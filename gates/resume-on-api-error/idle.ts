// Whether typing is safe. Anywhere but in the client's empty prompt, the words would be a command or answer a dialog.
import { stripAnsiCode } from "@std/fmt/colors";
import { runProcess } from "../../core/base/process/spawn.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { PLATFORM } from "../../core/base/platform.ts";

// Screen's hardcopy keeps only a character's low byte: a rule becomes NULs, and the prompt's arrow an o.
const RULE = /^[\u2500\0]{3}/;
const ARROW = /^[\u276f>o](?:[\s\ufffd]|$)/;
const HINT = /^(Send a message to try again|Try ".*")$/;
// deno-lint-ignore no-control-regex
const DIM = /\x1b\[(?:0;)?2m/;

function isEmptyPrompt(line: string): boolean {
  const [bright = "", ...dim] = line.split(DIM);
  const typed = stripAnsiCode(bright).replace(ARROW, "").trim();
  // A hint is dim but for its first character, which the cursor covers.
  return typed.length <= (dim.length > 0 ? 1 : 0) || HINT.test(typed);
}

/** Why a pane that shows this is no idle session, or null. The prompt is the last box, one line high when empty. */
export function notIdle(screen: string): string | null {
  const styled = screen.split("\n");
  const lines = styled.map(stripAnsiCode);
  const bottom = lines.findLastIndex((line) => RULE.test(line));
  const top = lines.findLastIndex((line, at) => at < bottom && RULE.test(line));
  if (top === -1 || !ARROW.test(lines[top + 1]!)) return "the pane shows no prompt";
  if (bottom - top > 2 || !isEmptyPrompt(styled[top + 1]!)) return "the prompt is not empty";
  return lines.slice(bottom).some((line) => line.includes("esc to interrupt")) ? "the session is working" : null;
}

/** Whether the process still has its terminal. One that has ended or been suspended can leave its prompt on show. */
export async function isInForeground(pid: string): Promise<boolean> {
  if (!PLATFORM.posix) return false;
  if (PLATFORM.processes === "ps") {
    return /^[^TZ].*\+/.test((await runProcess(["/bin/ps", "-o", "stat=", "-p", pid])).stdout.trim());
  }
  // Slim Linux images have no ps.
  if (statOf(`/proc/${pid}`) === null) return false;
  const stat = Deno.readTextFileSync(`/proc/${pid}/stat`);
  const [state, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return state !== "T" && state !== "Z" && group === foregroundGroup;
}
