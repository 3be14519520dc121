import { sha256 } from "../../../base/hash.ts";
import { lastOfEach } from "../../../base/memo.ts";
import { compareText } from "../../../base/text.ts";
import type { Personal, Retrieval, SeedFile, Stage, Target } from "../../client.ts";
import { isProse } from "../../harness/piece.ts";
import { isSettings, stageHooks, stageRetrieval } from "./hooks.ts";
import { stageInstructions } from "./instructions.ts";
import { Layout } from "./layout.ts";
import { isSkill, stageSkills } from "./skills.ts";

/** The client then loads each target and what the target needs. The stages of two arms differ only by the texts. */
export function stageHarness(
  rootDir: string,
  files: readonly Target[],
  retrieval?: Retrieval,
  personal?: Personal,
): Stage {
  const targets = lastOfEach(files, (file) => file.path);
  const layout = new Layout(rootDir, targets);
  const { rules = [], skills = [], settings = [], scripts = [] } = Object.groupBy(targets, ({ path }) => kindOf(path));
  const withheld = stageInstructions(layout, rules, personal);
  stageSkills(layout, skills);
  stageHooks(layout, settings, scripts);
  if (retrieval) stageRetrieval(layout, retrieval);

  const seeds = inOrder(layout.files.values());
  const visible = seeds.map(({ path, text }) => [path, layout.visible.get(path) ?? text]).filter(([, text]) => text);
  return {
    files: seeds,
    hash: sha256(JSON.stringify(seeds)),
    visibleHash: sha256(JSON.stringify(visible)),
    programs: inOrder(layout.programs.values()),
    tools: skills.length > 0 ? ["Skill"] : [],
    arrivals: layout.arrivals,
    withheld,
  };
}

function kindOf(path: string): "rules" | "skills" | "settings" | "scripts" {
  return isSkill(path) ? "skills" : isProse(path) ? "rules" : isSettings(path) ? "settings" : "scripts";
}

function inOrder(files: Iterable<SeedFile>): SeedFile[] {
  return [...files].sort((a, b) => compareText(a.path, b.path));
}
