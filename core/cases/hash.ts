import { join } from "@std/path";
import { sha256 } from "../base/hash.ts";
import { plainText } from "../base/text.ts";
import { statOf } from "../base/store/paths.ts";
import type { Grader } from "./grader.ts";

/** The parts of a case that can change the result of a run. */
export interface Replay {
  prompt: string;
  maxTurns: number;
  timeoutSeconds: number;
  /** `allowed_tools`, as written: `Read`, `Bash(git *)`. */
  tools: string[];
  /** Absolute. */
  plugins: string[];
  sandboxNote: boolean;
  /** Set when it runs in a copy of the repository. */
  workspace?: "repository";
  graders: Grader[];
}

/** What the client loads from a plugin. The rest of its folder is often a whole repository, results included. */
export const PLUGIN_PARTS = [".claude-plugin/plugin.json", "agents", "commands", "hooks", "output-styles", "skills"];

function contentHash(path: string, seen: Set<string>): unknown {
  const info = statOf(path);
  if (info?.isFile) return sha256(plainText(new TextDecoder().decode(Deno.readFileSync(path))));
  if (!info?.isDirectory || seen.has(Deno.realPathSync(path))) return null;
  seen.add(Deno.realPathSync(path));
  const names = [...Deno.readDirSync(path)].map(({ name }) => name).sort();
  return names.filter((name) => !/^(?:\.|node_modules$|__pycache__$)/.test(name))
    .map((name) => [name, contentHash(join(path, name), seen)]);
}

/** Identifies what can change the result of a run, and nothing else: not names, samples or where the case is. */
export function hashCase(testCase: Replay): string {
  const { prompt, maxTurns, timeoutSeconds, tools, plugins, sandboxNote, graders } = testCase;
  return sha256(JSON.stringify({
    prompt,
    maxTurns,
    timeoutSeconds,
    tools: [...tools].sort(),
    plugins: plugins.map((dir) => PLUGIN_PARTS.map((part) => contentHash(join(dir, part), new Set()))),
    sandboxNote,
    workspace: testCase.workspace,
    graders: graders.map(({ weight, test }) => JSON.stringify([weight, test])).sort(),
  }));
}
