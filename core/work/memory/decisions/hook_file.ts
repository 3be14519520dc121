// The post-commit file. A hook that was there runs after ours, from a sibling folder: there it keeps its name, its
// depth and (by links) its neighbours, on which hook managers in any language rely.
import { basename, dirname, join } from "@std/path";
import { Refusal } from "../../../base/errors.ts";
import { splitLines } from "../../../base/text.ts";
import { shellQuote } from "../../../base/shell/quote.ts";
import { writeAtomic } from "../../../base/store/files.ts";
import { lstatOf, statOf } from "../../../base/store/paths.ts";

const MARK = "# added by trimwrit memory hook";

/** Where the hook that was there before is kept. */
export function keptPath(hook: string): string {
  return join(`${dirname(hook)}.trimwrit`, basename(hook));
}

/** Empty for a link, which is never ours. A hook may be a compiled program. */
function textOf(path: string): string {
  return lstatOf(path)?.isFile ? new TextDecoder().decode(Deno.readFileSync(path)) : "";
}

/** All of our file but the line that starts trimwrit. */
function frame(hook: string): string {
  const kept = shellQuote(keptPath(hook));
  return `#!/bin/sh\n${lstatOf(keptPath(hook)) ? `if [ -x ${kept} ]; then ${kept} "$@"; fi\n` : ""}`;
}

/** The file's text with `line` in place of ours. */
function withOurLineAs(text: string, line: string): string {
  return splitLines(text).map((each) => each.includes(MARK) ? line : each).join("");
}

function moveAside(hook: string): void {
  const [kept, folder] = [keptPath(hook), dirname(keptPath(hook))];
  Deno.mkdirSync(folder, { recursive: true });
  Deno.writeTextFileSync(join(folder, ".gitignore"), "*\n");
  for (const { name } of Deno.readDirSync(dirname(hook))) {
    if (name === basename(hook) || name.endsWith(".sample") || lstatOf(join(folder, name))) continue;
    Deno.symlinkSync(join("..", basename(dirname(hook)), name), join(folder, name));
  }
  Deno.renameSync(hook, kept);
}

/** Takes away what `moveAside` made, and the folder unless the user has put something there. */
function moveBack(hook: string): void {
  const folder = dirname(keptPath(hook));
  Deno.renameSync(keptPath(hook), hook);
  const entries = [...Deno.readDirSync(folder)];
  if (entries.every(({ name, isSymlink }) => isSymlink || name === ".gitignore")) {
    Deno.removeSync(folder, { recursive: true });
  }
}

export function hasOurLine(hook: string): boolean {
  return textOf(hook).includes(MARK);
}

/** Writes our hook, or brings its line up to date. Says whether another hook runs after it. */
export function writeHook(hook: string, [program = "", ...args]: readonly string[]): boolean {
  const command = [program, ...args].map(shellQuote).join(" ");
  const line = `if [ -x ${shellQuote(program)} ]; then ${command} </dev/null || true; fi ${MARK}\n`;
  const text = textOf(hook);
  if (text.includes(MARK)) writeAtomic(hook, withOurLineAs(text, line));
  else {
    if (lstatOf(hook)) {
      // A hook manager that writes the same file again has lost nothing.
      if (lstatOf(keptPath(hook)) && (text === "" || text !== textOf(keptPath(hook)))) {
        throw new Refusal(`${hook} was replaced, and the one before it is at ${keptPath(hook)}. Delete one of them.`);
      }
      moveAside(hook);
    }
    writeAtomic(hook, frame(hook).replace("\n", () => `\n${line}`));
    Deno.chmodSync(hook, 0o755);
  }
  return statOf(keptPath(hook)) !== null;
}

/** Puts back what was there. Of a file that the user has added to, only our line goes. */
export function eraseHook(hook: string): void {
  if (hasOurLine(hook)) {
    const rest = withOurLineAs(textOf(hook), "");
    if (rest !== frame(hook)) return writeAtomic(hook, rest);
    Deno.removeSync(hook);
  }
  if (lstatOf(keptPath(hook)) && !lstatOf(hook)) moveBack(hook);
}
