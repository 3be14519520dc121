// What a measurement would run on the user's machine.
import { join } from "@std/path";
import { sha256 } from "../base/hash.ts";
import { compareText } from "../base/text.ts";
import type { Case } from "../cases/case.ts";
import type { Stage } from "../host/client.ts";
import { realPath, statOf } from "../base/store/paths.ts";
import type { Trustable } from "../base/trust.ts";

/** Tools that run no program and stay in the scratch folder. Any other, known to us or not, needs trust. */
const CONFINED_TOOLS = new Set(
  ["Agent", "Edit", "Glob", "Grep", "NotebookEdit", "Read", "Skill", "Task", "TodoWrite", "ToolSearch", "Write"],
);

/** The hash of every file under a folder. Results are left out, since a plugin often holds its own evals. */
function folderDigest(path: string, seen: Set<string> = new Set()): string {
  const info = statOf(path);
  if (!info?.isDirectory) return info?.isFile ? sha256(Deno.readFileSync(path)) : "";
  if (seen.has(realPath(path))) return "";
  seen.add(realPath(path));
  const names = Array.from(Deno.readDirSync(path), ({ name }) => name)
    .filter((name) => ![".git", ".trimwrit", ".DS_Store"].includes(name) && !/evals.results$/.test(join(path, name)));
  return sha256(JSON.stringify(names.sort(compareText).map((name) => [name, folderDigest(join(path, name), seen)])));
}

export function caseTrustables(testCase: Case): Trustable[] {
  const tools = testCase.tools.filter((tool) => !CONFINED_TOOLS.has(tool));
  const powers = [
    ...tools.length > 0 ? [`may use ${tools.join(", ")}`] : [],
    ...testCase.plugins.map((plugin) => `loads the plugin ${plugin}`),
  ];
  if (powers.length === 0) return [];
  const digest = sha256(JSON.stringify([testCase.hash, ...testCase.plugins.map((plugin) => folderDigest(plugin))]));
  return [{ name: `case ${testCase.name}`, why: powers.join("; "), digest }];
}

export function stageTrustables(stage: Stage): Trustable[] {
  return stage.programs.map(({ path, text }) => ({
    name: path,
    why: "runs as a hook or a skill",
    digest: sha256(text),
  }));
}
