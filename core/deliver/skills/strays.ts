// AutoHarness starts a state of its own in every folder where a session is opened. A project here has one.
import { dirname, join } from "@std/path";
import { git } from "../../base/git/run.ts";
import type { Layer } from "./layers.ts";

const SIDECARS = [":(glob)*/**/.claude/skills/**/.sidecar.json", ":(exclude,glob)**/node_modules/**"];

/** The `.claude` folders below a project's top that hold a sidecar, ignored ones too. Outside git there are none. */
export async function strayFolders({ scope, rootDir }: Layer): Promise<string[]> {
  if (scope === "global") return [];
  const { stdout } = await git(rootDir, ["ls-files", "-z", "--cached", "--others", "--", ...SIDECARS]);
  const folders = stdout.split("\0").flatMap((path) => /^.+?\/\.claude\/skills(?=\/)/.exec(path) ?? []);
  return [...new Set(folders)].sort().map((skills) => join(rootDir, dirname(skills)));
}
