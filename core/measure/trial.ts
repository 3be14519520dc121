import { join } from "@std/path";
import { sha256 } from "../base/hash.ts";
import { plainText } from "../base/text.ts";
import type { Case } from "../cases/case.ts";
import { PLUGIN_PARTS } from "../cases/hash.ts";
import type { Stage } from "../host/client.ts";
import { stageHarness } from "../host/stage.ts";
import type { Target } from "../host/stage/layout.ts";
import { cites, removeBlocks } from "../rules/blocks.ts";
import { replaceBlock } from "../rules/insert.ts";
import type { Placed, RuleFile } from "../rules/rule_files.ts";
import { isInside, realPath } from "../store/paths.ts";
import type { Root } from "../store/root.ts";
import { type PerArm, perArm } from "./counts.ts";
import { isHeld, rewordHeld } from "./held.ts";
import { type Ablated, armKeys, type Conditions } from "./keys.ts";

/** A case with its two arms laid out, ready to run. */
export interface Trial {
  root: Root;
  case: Case;
  conditions: Conditions;
  /** The rules that cite the case. */
  cited: Placed[];
  /** The targets that it seeds. */
  sources: RuleFile[];
  stages: PerArm<Stage>;
  keys: PerArm<string>;
  /** The hash of each target as that arm has it, by name. */
  files: PerArm<Record<string, string>>;
  /** Set when its runs are a check on a verdict, and no part of the counts. Such a trial runs its `without` arm. */
  role?: "control" | "confirmation";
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

function blocksIn(file: RuleFile, rules: readonly Placed[]): Placed["block"][] {
  return rules.filter((placed) => placed.file.path === file.path).map(({ block }) => block);
}

/** A file as deleting these rules would leave it. */
function textWithout(file: RuleFile, rules: readonly Placed[]): string {
  return removeBlocks(file.text, blocksIn(file, rules));
}

/** By the first file staged, so that reading the files again starts afresh. */
const staged = new WeakMap<object, Map<string, Stage>>();

/** Staging parses every file, and all the cases of a file share one `with` arm, as those of a rule share the other. */
function stageOnce(
  root: Root,
  sources: readonly RuleFile[],
  seeded: readonly Target[],
  cited: readonly Placed[],
): Stage {
  const owner = sources[0] ?? root;
  const stages = staged.get(owner) ?? new Map<string, Stage>();
  const held = cited.map(({ rule }) => rule).filter(isHeld);
  const files = seeded.filter(({ path }) => held.length === 0 || path !== root.ledger);
  const ledger = seeded.find(({ path }) => path === root.ledger)?.text ?? "";
  const expected = held.filter(({ uid }) => ledger.includes(`"ref":${JSON.stringify(uid)}`));
  const retrieval = held.length > 0 ? { ledger, expected } : undefined;
  const key = sha256(JSON.stringify([root.dir, files.map(({ path, text }) => [path, text]), retrieval]));
  if (!stages.has(key)) staged.set(owner, stages.set(key, stageHarness(root.dir, files, retrieval)));
  return stages.get(key)!;
}

/** Lays out the files as they are, against the files as `change` gives them. Null leaves one out. */
function layOut(
  root: Root,
  { sources, cited }: Pick<Trial, "sources" | "cited">,
  change: (file: RuleFile) => string | null,
): Pick<Trial, "stages" | "files"> {
  const seeded = perArm((arm) => sources.map((file) => ({ ...file, text: arm === "with" ? file.text : change(file) })));
  return {
    stages: perArm((arm) => stageOnce(root, sources, seeded[arm], cited)),
    files: perArm((arm) =>
      Object.fromEntries(
        seeded[arm].flatMap(({ name, text }) => text === null ? [] : [[name, sha256(plainText(text))]]),
      )
    ),
  };
}

/** Null when rules are ablated and none of this root's cites the case. */
export function prepareTrial(root: Root, testCase: Case, targets: Targets, conditions: Conditions): Trial | null {
  const byRule = conditions.ablate === "rule";
  const cited = citing(targets.own, testCase.name);
  if (byRule && cited.length === 0) return null;
  const held = cited.filter(({ rule }) => isHeld(rule));
  const sources = [
    ...byRule ? targets.files.filter((file) => blocksIn(file, cited).length > 0) : targets.files,
    ...new Set(held.map(({ file }) => file)),
  ];
  const ablated: Ablated[] = byRule
    ? cited.map(({ rule, file, block }) => ({ identity: rule.uid, place: file.name, text: block.text }))
    : sources.map(({ name, text }) => ({ identity: name, place: name, text }));
  const layout = layOut(root, { sources, cited }, (file) => byRule ? textWithout(file, cited) : null);
  const others = new Set([...sources.map(({ name }) => name), ...layout.stages.without.files.map(({ path }) => path)]);
  const keys = armKeys(testCase, ablated, conditions, layout.stages.with.files.filter(({ path }) => !others.has(path)));
  return { root, case: testCase, conditions, cited, sources, keys, ...layout };
}

function inRole(trial: Trial, role: Trial["role"], detail: string, change: (file: RuleFile) => string): Trial {
  const keys = perArm((arm) => sha256(JSON.stringify([role, arm, trial.keys.without, detail])));
  return { ...trial, role, keys, ...layOut(trial.root, trial, change) };
}

/** The trial with an order to do the opposite in the rule's place, which a case that can fail does fail. */
export function controlTrial(trial: Trial, inverted: string): Trial {
  return inRole(
    trial,
    "control",
    inverted,
    (file) =>
      file.path === trial.root.ledger
        ? rewordHeld(file, blocksIn(file, trial.cited), inverted)
        : blocksIn(file, trial.cited).sort((a, b) => b.line - a.line)
          .reduce((text, block) => replaceBlock(text, block, `\n${inverted}\n\n`), file.text),
  );
}

/** The trial on exactly the files that deleting all of these rules would leave, the files that they import included. */
export function confirmationTrial(trial: Trial, deleting: readonly Placed[]): Trial {
  const imported = [...new Set(deleting.map(({ file }) => file))]
    .filter(({ path }) => !trial.sources.some((source) => source.path === path))
    .filter(({ name }) => trial.stages.with.arrivals.some(({ source }) => source === name));
  return inRole(
    { ...trial, sources: [...trial.sources, ...imported] },
    "confirmation",
    "",
    (file) => textWithout(file, deleting),
  );
}

/** The hash of each rule under test, by id. Null unless rules are ablated. */
export function ruleHashes({ conditions, cited }: Trial): Record<string, string> | null {
  if (conditions.ablate !== "rule") return null;
  return Object.fromEntries(cited.map(({ rule, block }) => [rule.id, sha256(block.text)]));
}

/** Why the model would see the same in both arms, so that the rule would always look inert. Null when it would not. */
export function blindSpot({ stages, sources, conditions, case: { plugins } }: Trial): string | null {
  if (conditions.ablate === "none") return null;
  if (stages.with.visibleHash === stages.without.visibleHash) {
    return "the rule would not reach the model: it is empty, or in a comment that the client drops";
  }
  const parts = plugins.flatMap((plugin) => PLUGIN_PARTS.map((part) => realPath(join(plugin, part))));
  const shared = sources.find(({ path }) => parts.some((part) => isInside(part, realPath(path))));
  return shared ? `the case loads a plugin that holds ${shared.name}, so both arms would have the rule` : null;
}
