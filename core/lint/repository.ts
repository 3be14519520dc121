import { join } from "@std/path";
import { checkoutAt } from "../git/checkout.ts";
import { git } from "../git/run.ts";
import { textOrNote } from "../inventory/piece.ts";

/** The files that a rule file is checked against. Paths are relative to `top`, with forward slashes. */
export class Repository {
  private constructor(readonly top: string, readonly files: readonly string[]) {}

  /** The checkout that holds `dir`: what git tracks, and what it neither tracks nor ignores. Null without git. */
  static async open(dir: string): Promise<Repository | null> {
    const top = checkoutAt(dir)?.top;
    if (top === undefined) return null;
    const { code, stdout } = await git(top, ["-c", "core.fsmonitor=", "ls-files", "-zco", "--exclude-standard"]);
    return code === 0 ? new Repository(top, stdout.split("\0").slice(0, -1)) : null;
  }

  /** With LF line ends. Null when the file is missing or cannot be read. */
  text(path: string): string | null {
    return textOrNote(join(this.top, path), []);
  }
}
