import { join } from "@std/path";
import { PLATFORM, type Platform, withSlashes } from "../../../base/platform.ts";
import { statOf } from "../../../base/store/paths.ts";
import type { SeedFile } from "../../client.ts";
import { ancestorsOf } from "../../harness/piece.ts";
import { writeSeeds } from "../../scratch.ts";
import { EDIT_TOOLS } from "../tools.ts";

export const SETTING_SOURCES = ["--setting-sources", "project,local"];

/** Flags that keep the user's settings, skills, plugins, hooks, MCP servers and effort out of a session. */
export const ISOLATION_ARGS = [...SETTING_SOURCES, "--strict-mcp-config", "--effort", "medium"];

/** For a session that must load no harness at all, and that leaves no transcript. */
export const NO_HARNESS_ARGS = [...ISOLATION_ARGS, "--safe-mode", "--no-session-persistence", "--tools", ""];

/** With no grant these read the working directory only. A grant would open every path. */
const READERS = ["Read", "Glob", "Grep"];

/** What the client or git would execute, were the model to write it. */
const PROTECTED = ["**/.claude/**", "**/.git/**", "**/.mcp.json"];

/** Settings that shut out what the flags leave in: auto-memory, and the rule files of every folder above `cwd`. */
export function isolationSettings(cwd: string, platform: Platform = PLATFORM): object {
  // The client matches paths with slashes on every system, and a glob's `?` matches no separator.
  const folders = withSlashes(cwd, platform).split("/").slice(0, -1);
  const claudeMdExcludes = folders.map((_, at) => folders.slice(0, at + 1).join("/")).reverse().flatMap((dir) => {
    const pattern = dir.replace(/(?!(?<=^[a-z]):)[^\w/. -]/gi, "?");
    return ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/**"].map((name) => `${pattern}/${name}`);
  });
  return { autoMemoryEnabled: false, claudeMdExcludes };
}

/**
 * Makes `cwd` an empty repository when it lies in someone's project. The client looks upward as far as the nearest
 * repository, and would send that project's branch, commits and skills.
 */
export function hideOuterProject(cwd: string): void {
  if (!ancestorsOf(cwd).some((dir) => statOf(join(dir, ".git")) || statOf(join(dir, ".claude")))) return;
  for (const folder of ["objects", "refs"]) Deno.mkdirSync(join(cwd, ".git", folder), { recursive: true });
  writeSeeds(cwd, [
    { path: ".git/HEAD", text: "ref: refs/heads/main\n" },
    // The status goes to the model, and would name the files by which the arms differ.
    { path: ".git/config", text: "[status]\n\tshowUntrackedFiles = no\n" },
  ]);
}

interface ToolAccess {
  /** The names to offer. */
  offered: string[];
  permissions: { allow: string[]; deny: string[] };
}

/** Turns a case's `allowed_tools`, such as `Write` or `Bash(git *)`, into grants that keep file tools in the cwd. */
export function toolAccess(tools: readonly string[], seeds: readonly SeedFile[]): ToolAccess {
  const offered = new Set<string>();
  const allow: string[] = [];
  for (const tool of tools) {
    // Only one capitalised name or MCP tool: `default` or `Read,Bash` would offer more than the case appears to list.
    const [, name, scope] = /^([A-Z]\w*|mcp__[\w-]+)(?:\((.*)\))?$/s.exec(tool.trim()) ?? [];
    if (name === undefined) continue;
    offered.add(name);
    if (EDIT_TOOLS.includes(name)) allow.push(`Edit(${scope && !/^[/~]|\.\./.test(scope) ? scope : "./**"})`);
    else if (!READERS.includes(name)) allow.push(tool.trim());
  }
  const scripts = seeds.filter(({ executable }) => executable).map(({ path }) => `./${path}`);
  const deny = [...PROTECTED, ...scripts].map((pattern) => `Edit(${pattern})`);
  return { offered: [...offered], permissions: { allow, deny } };
}
