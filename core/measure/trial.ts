import { sha256 } from "../base/hash.ts";
import { plainText } from "../base/text.ts";
import type { Case } from "../cases/case.ts";
import type { Stage } from "../host/client.ts";
import { stageHarness } from "../host/stage.ts";
import { cites, removeBlocks } from "../rules/blocks.ts";
import type { Placed, RuleFile } from "../rules/rule_files.ts";
import type { Root } from "../store/root.ts";
import { type PerArm, perArm } from "./counts.ts";
import { type Ablated, armKeys, type Conditions } from "./keys.ts";

/** A case with its two arms laid out, ready to run. */
export interface Trial {
  case: Case;
  stages: PerArm<Stage>;
  keys: PerArm<string>;
  /** The hash of each target as that arm has it, by name. */
  files: PerArm<Record<string, string>>;
  /** The hash of each rule under test, by id. Null unless rules are ablated. */
  rules: Record<string, string> | null;
}

/** The target files, and the rules in them that are this root's. */
export interface Targets {
  files: RuleFile[];
  own: Placed[];
}

/** The rules that cite a case. */
export function citing(own: readonly Placed[], caseName: string): Placed[] {
  return own.filter(({ block }) => block.cases.some((item) => cites(item, caseName)));
}

/** What the `without` arm of a case lacks. */
export function ablatedFor(targets: Targets, caseName: string, ablate: Conditions["ablate"]): Ablated[] {
  if (ablate !== "rule") return targets.files.map(({ name, text }) => ({ identity: name, place: name, text }));
  return citing(targets.own, caseName)
    .map(({ rule, file, block }) => ({ identity: rule.uid, place: file.name, text: block.text }));
}

/** Null when rules are ablated and none of this root's cites the case. */
export function prepareTrial(root: Root, testCase: Case, targets: Targets, conditions: Conditions): Trial | null {
  const byRule = conditions.ablate === "rule";
  const rules = citing(targets.own, testCase.name);
  if (byRule && rules.length === 0) return null;
  const blocksIn = (file: RuleFile): Placed["block"][] =>
    rules.filter((placed) => placed.file === file).map(({ block }) => block);
  const files = byRule ? targets.files.filter((file) => blocksIn(file).length > 0) : targets.files;
  const seeded = perArm((arm) =>
    files.map((file) => ({
      ...file,
      text: arm === "with" ? file.text : byRule ? removeBlocks(file.text, blocksIn(file)) : null,
    }))
  );
  return {
    case: testCase,
    stages: perArm((arm) => stageHarness(root.dir, seeded[arm])),
    keys: armKeys(testCase, ablatedFor(targets, testCase.name, conditions.ablate), conditions),
    files: perArm((arm) =>
      Object.fromEntries(
        seeded[arm].flatMap(({ name, text }) => text === null ? [] : [[name, sha256(plainText(text))]]),
      )
    ),
    rules: byRule ? Object.fromEntries(rules.map(({ rule, block }) => [rule.id, sha256(block.text)])) : null,
  };
}

export const ARMS_ALIKE = "the rule would not reach the model: it is empty, or in a comment that the client drops";

/** Such arms would always look inert, so they are not run. */
export function armsAreAlike({ stages }: Trial): boolean {
  return stages.with.visibleHash === stages.without.visibleHash;
}
