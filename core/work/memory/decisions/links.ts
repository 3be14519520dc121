// The private, append-only log of what the post-commit hook found out. Hooks read it, so it loads no schema library.
import { attempt } from "../../../base/errors.ts";
import type { Project } from "../../../base/git/project.ts";
import { readLines } from "../../../base/store/lines.ts";
import { linksPath } from "../../paths.ts";

export interface Change {
  /** From the checkout's top. */
  path: string;
  type: "add" | "modify" | "delete" | "rename";
  /** The path before a rename. */
  from?: string;
  reason: string;
  /** The decision that gave the reason. Null when it is the commit's subject. */
  decision: string | null;
}

/** A commit, and why each of its files changed. It is also the text of the git note. */
export interface Link {
  commit: string;
  subject: string;
  author: string;
  /** The author's date, in UTC. An amend or a rebase keeps it. */
  at: string;
  branch: string | null;
  /** The commit that this one was amended or rebased from. */
  replaces: string | null;
  files: Change[];
  rules_shown: string[];
}

/**
 * The rows of a log that only trimwrit writes. One is skipped when it is torn, when its keys lack these types, or when
 * one of its `files` lacks a path or a reason.
 */
export function readRows<Row extends { files: unknown[] }>(
  path: string,
  types: Partial<Record<keyof Row, "string" | "list">>,
): Row[] {
  const decoder = new TextDecoder();
  const rows: Row[] = [];
  const isFile = (file: Partial<Change> | null): boolean =>
    typeof file?.path === "string" && typeof file.reason === "string";
  for (const { bytes } of readLines(path)) {
    const row = attempt(() => JSON.parse(decoder.decode(bytes ?? undefined)));
    const typeOf = (key: string): string => Array.isArray(row?.[key]) ? "list" : typeof row?.[key];
    if (Object.entries(types).every(([key, type]) => typeOf(key) === type) && row.files.every(isFile)) rows.push(row);
  }
  return rows;
}

/** Oldest first, replaced commits included. */
export function readLinks(project: Project): Link[] {
  const types = { commit: "string", subject: "string", at: "string", files: "list", rules_shown: "list" } as const;
  return readRows<Link>(linksPath(project), types);
}

/** Without the commits that an amend or a rebase replaced. */
export function currentLinks(links: readonly Link[]): Link[] {
  const replaced = new Set(links.map(({ replaces }) => replaces));
  return links.filter(({ commit }) => !replaced.has(commit));
}

/** The newest change of each file. */
export function lastChanges(links: readonly Link[]): Map<string, Change & { commit: string }> {
  const last = new Map<string, Change & { commit: string }>();
  for (const { commit, files } of currentLinks(links).sort((a, b) => Date.parse(a.at) - Date.parse(b.at))) {
    for (const change of files) last.set(change.path, { ...change, commit });
  }
  return last;
}
