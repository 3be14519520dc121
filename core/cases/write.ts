import { dirname, join, relative } from "@std/path";
import { Refusal } from "../base/errors.ts";
import { withSlashes } from "../base/platform.ts";
import { refuseSecrets } from "../base/store/committed.ts";
import { writeAtomic } from "../base/store/files.ts";
import { ensureStateDir, statOf, userPath } from "../base/store/paths.ts";
import { isInState, privateEvals } from "../base/store/private.ts";
import type { Root } from "../base/store/root.ts";
import { type Case, type CaseFiles, parseCase, readCaseFiles } from "./case.ts";
import { checkCases, type CheckOptions, type Problem } from "./check.ts";
import { listCases } from "./discover.ts";
import { type CaseSpec, renderCase } from "./render.ts";

/** A case that has passed `check` and is not on disk yet. */
export interface PreparedCase {
  testCase: Case;
  files: CaseFiles;
  unproven: Problem[];
}

/** Where the case of that name is, even if it was moved to a subfolder, or else where it would go. */
export function caseDir(root: Root, name: string, isPrivate: boolean): string {
  if (!/^[^./\\][^/\\]*$/.test(name)) throw new Refusal(`"${name}" cannot be the name of a case's folder.`);
  if (isPrivate) return join(privateEvals(root), name);
  return listCases(root).find((folder) => folder.name === name)?.dir ?? join(root.evals, name);
}

/** The client wants a path from the case's folder. A person types one from the root as readily. */
function pluginPath(root: Root, dir: string, path: string): string {
  const place = [dir, root.dir].map((base) => userPath(base, path)).find((place) => statOf(place)?.isDirectory);
  return place === undefined ? path : withSlashes(relative(dir, place)) || ".";
}

/** Refuses a case that would bring a secret into git. */
export function checkShareable(dir: string, files: CaseFiles): void {
  for (const [path, text] of files) refuseSecrets(join(dir, path), text, `the case's ${path}`);
}

/** Renders a case, reads it back and checks it, writing nothing. Throws a `Refusal` that lists every failure. */
export async function prepareCase(root: Root, spec: CaseSpec, options: CheckOptions = {}): Promise<PreparedCase> {
  const dir = caseDir(root, spec.name, spec.private ?? false);
  const files = renderCase({ ...spec, plugins: spec.plugins?.map((path) => pluginPath(root, dir, path)) });
  checkShareable(dir, files);
  const testCase = parseCase({ name: spec.name, dir }, files);
  const { failures, unproven } = await checkCases([testCase], options);
  if (failures.length > 0) {
    const lines = failures.map(({ grader, reason }) => `\n  ${grader}: ${reason}`);
    throw new Refusal(`the case fails its check, so nothing was written.${lines.join("")}`);
  }
  return { testCase, files, unproven };
}

/**
 * Writes the case in place of any of that name: no old grader or sample stays. Call it under the root's lock. The old
 * files may have been edited by hand, so when any is lost they are first copied to a private folder, which is returned.
 */
export function writeCase({ testCase: { name, dir }, files }: PreparedCase): string | null {
  checkShareable(dir, files);
  if (isInState(dir)) ensureStateDir();
  const old = readCaseFiles(dir);
  let backup: string | null = null;
  if ([...old].some(([path, text]) => files.get(path) !== text)) {
    backup = Deno.makeTempDirSync({ dir: ensureStateDir("replaced-cases"), prefix: `${name}-` });
    for (const path of old.keys()) {
      Deno.mkdirSync(dirname(join(backup, path)), { recursive: true });
      Deno.copyFileSync(join(dir, path), join(backup, path));
    }
  }
  // Removing comes first: where paths ignore letter case, an old name may be a new file's.
  for (const path of old.keys()) if (!files.has(path)) Deno.removeSync(join(dir, path));
  for (const [path, text] of files) writeAtomic(join(dir, path), text);
  return backup;
}
