import { parse } from "@std/jsonc";
import { join, relative, SEPARATOR } from "@std/path";
import * as v from "valibot";
import { matchesGlob } from "../base/glob.ts";
import { entriesOf } from "../inventory/folders.ts";
import { textOrNote } from "../inventory/piece.ts";

/** What a build or an install makes. A fresh clone lacks what is in them. */
const MADE = new Set(
  ".git node_modules vendor dist build out target coverage tmp temp logs generated gen .cache .next .venv venv __pycache__"
    .split(" "),
);

/** Past this many folders a project is not walked, and nothing is said to be missing from it. */
const MOST_FOLDERS = 50_000;

const Names = v.optional(v.record(v.string(), v.unknown()), {});
const Manifest = v.object({ scripts: Names, tasks: Names });
const MANIFESTS = ["package.json", "deno.json", "deno.jsonc"];

/** What a project holds, for telling a name that is gone from one that is meant from another folder. */
export interface Tree {
  /** The folders that hold a folder of this name. */
  holders: Map<string, string[]>;
  /** The scripts and tasks of every package, or null when a manifest cannot be read. */
  scripts: Set<string> | null;
  /** Whether a build makes the path or a `.gitignore` may cover it. It errs on the side of yes. */
  isUntracked(path: string): boolean;
}

function scriptsOf(path: string): string[] | null {
  try {
    const { scripts, tasks } = v.parse(Manifest, parse(textOrNote(path, []) ?? ""));
    return Object.keys({ ...scripts, ...tasks });
  } catch {
    return null;
  }
}

function ignoredBy(path: string): string[] {
  return (textOrNote(path, []) ?? "").split("\n").map((line) => line.trim())
    .filter((line) => /^[^#!]/.test(line) && /\w/.test(line)).map((line) => `**/${line.replace(/^\/|\/$/g, "")}`);
}

/** Null for a project that is too large. Links are not followed. */
export function readTree(dir: string): Tree | null {
  const holders = new Map<string, string[]>();
  const manifests: (string[] | null)[] = [];
  const ignored = new Set<string>();
  const queue = [dir];
  for (const folder of queue) {
    if (queue.length > MOST_FOLDERS) return null;
    for (const { name, isDirectory } of entriesOf(folder) ?? []) {
      if (MANIFESTS.includes(name)) manifests.push(scriptsOf(join(folder, name)));
      if (name === ".gitignore") { for (const glob of ignoredBy(join(folder, name))) ignored.add(glob); }
      if (!isDirectory || MADE.has(name) || name === "worktrees") continue;
      queue.push(join(folder, name));
      if (!holders.has(name)) holders.set(name, []);
      holders.get(name)!.push(folder);
    }
  }
  const isUntracked = (path: string): boolean => {
    const parts = relative(dir, path).split(SEPARATOR);
    const route = `${parts.join("/")}/`;
    return parts.some((part) => MADE.has(part)) || [...ignored].some((glob) => matchesGlob(`${glob}/*`, route));
  };
  return {
    holders,
    scripts: manifests.includes(null) ? null : new Set(manifests.flatMap((names) => names!)),
    isUntracked,
  };
}
