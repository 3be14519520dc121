import { dirname, join } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { listFolder } from "../../base/store/folders.ts";
import { oneLine, slug } from "../../base/text.ts";
import { type CaseFolder, GRADERS_FOLDER, PROMPT_FILE } from "../../cases/discover.ts";
import { parseDocument } from "../../base/front_matter.ts";
import type { Correction } from "../../rules/ledger/ledger.ts";
import { cites } from "../../rules/files/blocks.ts";
import { readText } from "../../base/store/files.ts";
import type { RepairPlan } from "./repair_plan.ts";

function graderPaths({ dir }: CaseFolder): string[] {
  const folder = join(dir, GRADERS_FOLDER);
  const graders = listFolder(folder).filter(({ name, isFile }) => isFile && name.endsWith(".md"));
  return graders.map(({ name }) => join(folder, name));
}

/** The ledger holds only a case's number, so its folder is known by the correction's words. */
function cameFrom(folder: CaseFolder, { id, text }: Correction): boolean {
  const path = join(folder.dir, PROMPT_FILE);
  const origin = oneLine(`From correction ${id}: ${text}`);
  return folder.name === `${id}-${slug(text, 5)}` ||
    parseDocument(readText(path) ?? "", path).fields?.description === text ||
    graderPaths(folder).some((grader) => readText(grader)?.split("\n").includes(origin));
}

/** The folders under a shared number that are this correction's. Refuses when one may be either's. */
export function foldersOf(
  correction: Correction,
  all: readonly Correction[],
  cases: readonly CaseFolder[],
): CaseFolder[] {
  const holders = all.filter(({ id, case: number }) => id === correction.id && number === id);
  if (!holders.includes(correction)) return [];
  return cases.filter(({ name }) => cites(correction.id, name)).filter((folder) => {
    const owners = holders.length === 1 ? holders : holders.filter((holder) => cameFrom(folder, holder));
    if (owners.length === 1) return owners[0] === correction;
    throw new Refusal(
      `nothing tells which correction ${correction.id} the case ${folder.name} is for. Give each its own folder, ` +
        `with its exact words as the description in ${PROMPT_FILE}, then run this again.`,
    );
  });
}

/** Plans the move of a case to its new number, and returns its new name. What a run depends on stays as it is. */
export function moveCase(plan: RepairPlan, folder: CaseFolder, from: string, to: string): string {
  const name = to + folder.name.slice(from.length);
  plan.edit(
    join(folder.dir, PROMPT_FILE),
    (text) => text.replace(/^name:.*/im, (line) => line.replace(folder.name, () => name)),
  );
  for (const path of graderPaths(folder)) {
    plan.edit(path, (text) => text.replace(`\nFrom correction ${from}:`, `\nFrom correction ${to}:`));
  }
  plan.moves.push({ from: folder.dir, to: join(dirname(folder.dir), name) });
  return name;
}
