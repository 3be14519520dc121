// Finds the subfolders of a project that may have instruction files of their own.
import { join } from "@std/path";
import { checkoutAt } from "../../base/git/checkout.ts";
import { gitOutput } from "../../base/git/run.ts";
import { entriesOf, kindOf } from "../../base/store/folders.ts";
import { compareText } from "../../base/text.ts";
import { textOrNote } from "./piece.ts";

export const INSTRUCTION_NAMES: readonly string[] = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"];
const PATTERNS = [...INSTRUCTION_NAMES, ".claude/rules/*"];
const OWN_FILE = /\/(?:\.claude\/.*|[^/]*)$/s;

/** Without git the folders are walked, the nearest first, and no more than this many. */
const MOST_FOLDERS = 5000;

/** Dependencies, copies and tools' own folders. */
const FOREIGN = /^(?:\.(?!github$).*|node_modules|vendor(?:ed)?|third[-_]?party|site-packages|venv|worktrees)$/i;
/** What a build makes. Only asked without git, since a project may well keep sources under such a name. */
const BUILT = /^(?:dist|build|out|target|__pycache__)$/;
/** An instruction file in these is data: it speaks of the project that it will be copied into. */
const DATA = /(?:^|[-_.])(?:fixtures?|test[-_]?data|snapshots|templates?|scaffolds?|boilerplates?|archived?)_*$/i;
/** At the top of a repository of dotfiles, this is a copy of the user's own folder. */
const DOTFILES = /^(?:dot[-_])?(?:claude|codex|gemini)$/;
const EXAMPLES = /^(?:examples?|samples?)$/i;

function listedByGit(dir: string, patterns: readonly string[]): string[] | null {
  const pathspecs = patterns.map((name) => `*/${name}`);
  const listed = checkoutAt(dir) && gitOutput(dir, ["ls-files", "-zco", "--exclude-standard", "--", ...pathspecs]);
  return listed?.split("\0").slice(0, -1).map((path) => path.replace(OWN_FILE, "")) ?? null;
}

function walked(dir: string, patterns: readonly string[]): string[] {
  const ownNames = new Set(patterns.map((pattern) => pattern.split("/")[0]));
  const found: string[] = [];
  const queue = [""];
  for (const route of queue) {
    const entries = entriesOf(join(dir, route)) ?? [];
    if (route !== "" && entries.some(({ name }) => name === ".git")) continue;
    if (route !== "" && entries.some(({ name }) => ownNames.has(name))) found.push(route);
    for (const { name, isDirectory } of entries) {
      if (!isDirectory || FOREIGN.test(name) || BUILT.test(name) || queue.length >= MOST_FOLDERS) continue;
      queue.push(route === "" ? name : `${route}/${name}`);
    }
  }
  return found;
}

/** A file that is to be copied elsewhere has no cause to name the folder of templates that it lies in. */
function namesItsPlace(dir: string, route: string, place: string): boolean {
  if (!/templates?$/i.test(place)) return false;
  const text = ["CLAUDE.md", "AGENTS.md"].map((name) => textOrNote(join(dir, route, name), []) ?? "").join("\n");
  return text.split(/[\s`(]/).includes(`${place}/`);
}

function isOwn(dir: string, route: string): boolean {
  const names = route.split("/");
  if (DOTFILES.test(names[0]!) || names.some((name) => FOREIGN.test(name))) return false;
  if (names.some((name, at) => DATA.test(name) && !namesItsPlace(dir, route, names.slice(0, at + 1).join("/")))) {
    return false;
  }
  if (kindOf(join(dir, route, "SKILL.md")) === "file") return false;
  // An example with no code beside it is an example of an instruction file.
  return !names.some((name) => EXAMPLES.test(name)) ||
    (entriesOf(join(dir, route)) ?? []).some(({ name }) => !/^\.|\.md$/.test(name));
}

/** Absolute, by path. What git ignores, other checkouts, dependencies, fixtures and templates are left out. */
export function instructedSubfolders(dir: string, patterns: readonly string[] = PATTERNS): string[] {
  const routes = new Set(listedByGit(dir, patterns) ?? walked(dir, patterns));
  return [...routes].filter((route) => isOwn(dir, route)).sort(compareText).map((route) => join(dir, route));
}
