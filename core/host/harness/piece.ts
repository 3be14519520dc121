import { dirname, join } from "@std/path";
import { unlessFixable } from "../../base/errors.ts";
import { checkoutAt } from "../../base/git/checkout.ts";
import { readText } from "../../base/store/files.ts";
import { entriesOf, kindOf } from "../../base/store/folders.ts";
import { isInside, realPath } from "../../base/store/paths.ts";

/** One file that the client loads, whole or in part. */
export interface LoadedPiece {
  /** In `displayPath` form. */
  name: string;
  path: string;
  /** Of a skill, a command or an agent, only the description is loaded. */
  kind: "instructions" | "rule" | "import" | "memory" | "skill" | "command" | "agent";
  scope: "user" | "parent" | "project";
  /** False when it waits until a file is read that its `paths:` match or that lies in its subfolder, or is hidden. */
  always: boolean;
  /** Set on an AGENTS.md, and on its imports, that a CLAUDE.md or an override hides. Other agents still read it. */
  hidden?: true;
  /** Set when the host's limit of size ends the file early: the first line that does not arrive whole, from 1. */
  cutAt?: number;
  /** An estimate, from the size of the text. */
  tokens: number;
}

/** An instruction file of the project that a session at its top does not start with. */
export interface OtherPiece extends LoadedPiece {
  /** The folder that it speaks of, where its paths and commands start. Absolute. */
  folder: string;
}

export interface Unreadable {
  path: string;
  reason: string;
}

/** An `@path` that brings nothing in. Most of the `missing` ones are no imports at all, but a handle or a package. */
export interface IdleImport {
  /** The file that it stands in. */
  path: string;
  /** Without the `@` and the punctuation after it. */
  written: string;
  target: string;
  why: "missing" | "folder" | "not-text" | "empty" | "too-deep" | "outside";
  /** How many imports in a row the host follows, and the file that it counts from. */
  limit: { hops: number; from: string };
}

/** What a session that starts in a folder is given, and the instruction files that it is not. */
export interface Harness {
  /** The folder, as a real path. */
  dir: string;
  pieces: LoadedPiece[];
  /** The files of subfolders, an AGENTS.md that a CLAUDE.md hides, and what these import. */
  others: OtherPiece[];
  /** The project's own files of prose behind `pieces` and `others`, by name. Empty and unreadable ones are there too. */
  ruleFiles: { atStart: string[]; others: string[] };
  /** The sum of the pieces that are always loaded. It is an estimate, and is to be shown as one. */
  tokens: number;
  idleImports: IdleImport[];
  unreadable: Unreadable[];
}

export interface HarnessOptions {
  subfolders?: boolean;
  /** The rule files and settings to pass over, for the view of someone who does not have them. */
  lacks?: (path: string) => boolean;
}

/** What the front matter of a rule file, a skill, a command or an agent says about loading it. */
export interface Head {
  name: string;
  description: string;
  whenToUse: string;
  /** False when `paths:` holds it back. */
  always: boolean;
  paths: string[];
  /** Only the user can invoke it, so the model is not told of it. */
  hidden: boolean;
  body: string;
}

/** Whether the client can load the file as instructions. */
export function isProse(path: string): boolean {
  return /\.(md|mdx|markdown|txt|rst)$/i.test(path);
}

/** A file's text, or null. A file that is there and cannot be read is added to `unreadable`. */
export function textOrNote(path: string, unreadable: Unreadable[]): string | null {
  return unlessFixable(() => kindOf(path) === "file" ? readText(path) : null, (reason) => {
    unreadable.push({ path, reason });
    return null;
  });
}

/** The files at any depth whose names fit. The client follows links here, so a folder may be met twice. */
export function filesMatching(folder: string, fitting: RegExp, seen: Set<string> = new Set()): string[] {
  if (kindOf(folder) !== "folder" || seen.has(realPath(folder))) return [];
  seen.add(realPath(folder));
  return (entriesOf(folder) ?? []).flatMap(({ name }) => {
    const path = join(folder, name);
    return fitting.test(name) && kindOf(path) === "file" ? [path] : filesMatching(path, fitting, seen);
  });
}

export function markdownUnder(folder: string): string[] {
  return filesMatching(folder, /\.md$/);
}

/** The nearest first. */
export function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [] : [dirname(folder), ...ancestorsOf(dirname(folder))];
}

/** From the top of the repository down to this real path. Outside git, only itself. */
export function foldersDownTo(dir: string): string[] {
  const top = checkoutAt(dir)?.top ?? dir;
  return [...ancestorsOf(dir).filter((folder) => isInside(top, folder)).reverse(), dir];
}
