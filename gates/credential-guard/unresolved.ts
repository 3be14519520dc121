// A write whose path is not known in full is judged by the part that is.
import { resolve } from "@std/path";
import { readGitCall } from "../../core/base/git/call.ts";
import { type Env, knownWord, type ShellCommand, type ShellWrite } from "../../core/base/shell/analysis.ts";
import { readOptions } from "../../core/base/shell/options.ts";
import { GAP, withGaps } from "../../core/base/shell/gaps.ts";
import { startsCredentialName } from "./names.ts";
import type { CredentialPlaces } from "./places.ts";
import { wordSet } from "../../core/base/text.ts";

const SEARCH = "-e -f -g -t -m -A -B -C --include --exclude --exclude-dir --glob --type";
const LISTERS = wordSet("find grep egrep rg fd ls");

/** What a command's lists of files, as fed to `xargs`, `-exec` or a loop, may hold. */
export type Listed = "credential" | "harmless" | "unknown";

function listedBy(command: ShellCommand, places: CredentialPlaces): Listed | null {
  const { program, args, dirs, stdin } = command;
  const isGit = ["ls-files", "grep", "diff"].includes(readGitCall(command)?.verb ?? "");
  if (!isGit && (!LISTERS.has(program) || (stdin && program.endsWith("grep")))) return null;
  const { has, values, operands } = readOptions(args, SEARCH);
  const selects = (at: number): boolean =>
    /^-i?name$/.test(args[at - 1]?.text ?? "") && !["!", "-not"].includes(args[at - 2]?.text ?? "") &&
    args[at + 1]?.text !== "-prune";
  const patterns = (program === "find" ? args.filter((_, at) => selects(at)) : values("--include", "-g", "--glob"))
    .map(({ text }) => text).filter((text) => !text.startsWith("!"));
  if (patterns.some((text) => places.names(text.replace(/\*+$/, "")))) return "credential";
  if (patterns.length > 0 && patterns.every((text) => !/[*$]/.test(text.split(".").at(-1)!))) return "harmless";
  // These leave out what git ignores, which is where credentials are kept.
  if (isGit || program === "rg" || program === "fd") {
    return has("--ignored", "--others", "--no-ignore", "-u", "-I") ? "unknown" : "harmless";
  }
  const roots = program === "find"
    ? args.slice(0, args.findIndex(({ text }) => /^[-(!]/.test(text)) >>> 0)
    : operands.slice(program === "ls" || has("-e", "-f") ? 0 : 1);
  const clean = (roots.length > 0 ? roots : [knownWord(".")]).every(({ text, known }) =>
    known
      ? dirs.every((dir) => dir && places.holdsNone(resolve(dir, text)))
      : /\*\.\w+$/.test(text) && !places.names(text)
  );
  return clean ? "harmless" : "unknown";
}

export function listedFiles(commands: readonly ShellCommand[], places: CredentialPlaces): Listed {
  const distinct = new Map(commands.map((one) => [`${one.program} ${one.dirs} ${one.source}`, one]));
  const lists = [...distinct.values()].map((command) => listedBy(command, places)).filter((list) => list !== null);
  if (lists.includes("credential")) return "credential";
  return lists.length === 0 || lists.includes("unknown") ? "unknown" : "harmless";
}

/** As much of the path as the text tells. `by` is the command that writes it. */
export function knownPart(
  { written, source, glob }: ShellWrite,
  by: ShellCommand | undefined,
  env: Env,
): string {
  const isCode = by?.code && !source.includes(`> ${written}`) &&
    !by.args.some(({ text }) => text === written) && !/[${]/.test(written);
  if (!isCode) return glob ?? withGaps(written, env);
  // An expression such as `join(dir, "a.txt")` or `name + ".bak"` ends as its last string does.
  const last = /"([^"]*)"\)*$/.exec(written)?.[1];
  return last === undefined ? GAP : `${GAP}/${last}`;
}

/** Whether too little of the file's name is known to rule a credential out. */
export function isOpen(known: string): boolean {
  const pieces = known.slice(known.lastIndexOf("/") + 1).split(GAP);
  if (pieces.length === 1) return false;
  if (/\.\w+$/.test(pieces.at(-1)!)) return pieces[0]!.startsWith(".") && startsCredentialName(pieces[0]!);
  return pieces.at(-2)!.endsWith(".") || !/\w/.test(pieces.join("")) || startsCredentialName(pieces[0]!);
}
