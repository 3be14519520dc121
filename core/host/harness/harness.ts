// Which files load in a folder. Importing it loads that part of the host, so a hook imports it only when it must.
import { commaList } from "../../base/text.ts";
import { functionsOf } from "../registry.ts";

export type { Harness } from "./piece.ts";

export const { harnessAt, mainRuleFile, readHead, readInstructions } = await functionsOf("loading");

/** Every rule file of the project in this folder, those that load at the start first. */
export function allRuleFiles(projectDir: string): string[] {
  const { atStart, others } = harnessAt(projectDir).ruleFiles;
  return [...atStart, ...others];
}

/** The files that a `--target` names, or with none every rule file that a session starts with. */
export function targetFiles(projectDir: string, typed: string | undefined): string[] {
  if (typed !== undefined) return commaList(typed);
  const loaded = harnessAt(projectDir, { subfolders: false }).ruleFiles.atStart;
  return loaded.length > 0 ? loaded : [mainRuleFile(projectDir)];
}
