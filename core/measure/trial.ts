import { join, relative } from "@std/path";
import { sha256 } from "../base/hash.ts";
import { getOrMake } from "../base/memo.ts";
import { isInside, realPath, userPath } from "../base/store/paths.ts";
import type { Root } from "../base/store/root.ts";
import { plainText } from "../base/text.ts";
import { type Case, PLUGIN_PARTS } from "../cases/case.ts";
import type { CaseFolder } from "../cases/discover.ts";
import type { Stage, Target } from "../host/client.ts";
import { readInstructions } from "../host/harness/harness.ts";
import { stageHarness } from "../host/runner.ts";
import { isLedgerOnly } from "../rules/delivery.ts";
import { type Block, cites, removeBlocks, replaceBlock } from "../rules/files/blocks.ts";
import { triggeredId } from "../rules/files/on_demand.ts";
import type { Placed, RuleFile } from "../rules/files/rule_files.ts";
import type { Rule } from "../rules/ledger/rule.ts";
import { Company } from "./company.ts";
import { type PerArm, perArm } from "./counts.ts";
import { type Ablated, armKeys, type Conditions } from "./keys.ts";
import { rewordLedgerOnly } from "./ledger_only.ts";

/** A case with its two arms laid out, ready to run. */
export interface Trial {
  root: Root;
  case: Case;
  conditions: Conditions;
  /** The rules that cite the case. */
  cited: Placed[];
  /** The targets that it seeds. */
  sources: RuleFile[];
  company: Company;
  /** The files of the company that both arms have besides. */
  beside: RuleFile[];
  /** Stands for which files those are, and for the personal imports left out. Null when there is neither. */
  companyKey: string | null;
  stages: PerArm<Stage>;
  /** The targets and their company, as each arm has them. */
  texts: PerArm<Target[]>;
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
  /** Set when the user named no target: the main rule file. A case then tests only the files that cite it, or this one. */
  main?: string;
}

/** The rules that cite a case. */
export function citing(own: readonly Placed[], caseName: string): Placed[] {
  return own.filter(({ block }) => block.cases.some((item) => cites(item, caseName)));
}

/** The cases that a rule cites by these numbers or ids. */
export function citedCases(items: readonly string[], all: readonly CaseFolder[]): CaseFolder[] {
  return all.filter(({ name }) => items.some((item) => cites(item, name)));
}

function blocksIn(file: RuleFile, rules: readonly Placed[]): Block[] {
  const paths = [...new Set(rules.map(({ file }) => file.path))];
  const same = paths.filter((path) => path === file.path || realPath(path) === realPath(file.path));
  return rules.filter((placed) => same.includes(placed.file.path)).map(({ block }) => block);
}

/** A file as deleting these rules would leave it, which takes the trigger line of a deferred one too. */
function textWithout(file: RuleFile, rules: readonly Placed[]): string {
  const triggers = file.blocks.filter((block) => rules.some(({ rule }) => rule.id === triggeredId(block)));
  return removeBlocks(file.text, [...blocksIn(file, rules), ...triggers]);
}

/** A file's text with the opposite order in the place of each block. */
export function withOpposites(text: string, blocks: readonly Block[], oppositeOf: (block: Block) => string): string {
  return blocks.toSorted((a, b) => b.line - a.line)
    .reduce((text, block) => replaceBlock(text, block, `\n${oppositeOf(block)}\n\n`), text);
}

/** By the first target, so that reading the files again starts afresh. */
const companies = new WeakMap<object, Company>();

function companyOf(root: Root, { files }: Targets): Company {
  return getOrMake(companies, files[0] ?? files, () => new Company(root));
}

type Setting = Pick<Trial, "root" | "conditions" | "sources" | "cited" | "company" | "beside">;
/** A file's text in the `without` arm. Null leaves it out. */
type Change = (file: RuleFile) => string | null;

/** The imports that are part of what is ablated. Those of a whole shared file are not: a teammate has it without them. */
function testedImports({ conditions, cited, sources, company }: Setting): string[] {
  const whole = conditions.ablate === "rule" ? [] : sources.filter(({ path }) => company.isPersonal(path));
  return [...whole, ...cited.map(({ block }) => block)].flatMap(({ text }) => readInstructions(text).imports);
}

function stageOnce(setting: Setting, seeded: readonly Target[]): Stage {
  const { root, company: { stages, isPersonal }, cited } = setting;
  const ledgerOnly = cited.map(({ rule }) => rule).filter(isLedgerOnly);
  const files = seeded.filter(({ path }) => ledgerOnly.length === 0 || path !== root.ledger);
  const ledger = seeded.find(({ path }) => path === root.ledger)?.text ?? "";
  const expected = ledgerOnly.filter(({ uid }) => ledger.includes(`"ref":${JSON.stringify(uid)}`));
  const retrieval = ledgerOnly.length > 0 ? { ledger, expected } : undefined;
  const personal = { isPersonal, tested: testedImports(setting) };
  const key = sha256(JSON.stringify([files.map(({ path, text }) => [path, text]), retrieval, personal.tested]));
  return getOrMake(stages, key, () => stageHarness(root.dir, files, retrieval, personal));
}

/** Lays out the files as they are, against the files as `change` gives them. */
function layOut(setting: Setting, change: Change): Pick<Trial, "stages" | "texts" | "files"> {
  const inArms = (files: readonly RuleFile[]): PerArm<(Target & { name: string })[]> =>
    perArm((arm) => files.map((file) => ({ ...file, text: arm === "with" ? file.text : change(file) })));
  const [seeded, beside] = [inArms(setting.sources), inArms(setting.beside)];
  const texts = perArm((arm) => [...seeded[arm], ...beside[arm]]);
  const files = perArm((arm) =>
    Object.fromEntries(seeded[arm].flatMap(({ name, text }) => text === null ? [] : [[name, sha256(plainText(text))]]))
  );
  return { texts, files, stages: perArm((arm) => stageOnce(setting, texts[arm])) };
}

/** The trial of a case on these files, in their company. */
function trialOn(testCase: Case, partial: Omit<Setting, "beside">, ablated: readonly Ablated[], change: Change): Trial {
  const { root, sources, conditions, company } = partial;
  const setting = { ...partial, beside: company.beside(sources) };
  const layout = layOut(setting, change);
  const { files, withheld } = layout.stages.with;
  const names = setting.beside.map(({ path }) => relative(root.dir, path).replaceAll("\\", "/")).sort();
  const companyKey = names.length > 0 || withheld ? sha256(JSON.stringify([names, Boolean(withheld)])) : null;
  const others = new Set([...sources.map(({ name }) => name), ...layout.stages.without.files.map(({ path }) => path)]);
  const keys = armKeys(testCase, ablated, conditions, files.filter(({ path }) => !others.has(path)), companyKey);
  return { ...setting, case: testCase, companyKey, keys, ...layout };
}

/** Null when rules are ablated and none of this root's cites the case. */
export function prepareTrial(root: Root, testCase: Case, targets: Targets, conditions: Conditions): Trial | null {
  const byRule = conditions.ablate === "rule";
  const cited = citing(targets.own, testCase.name);
  if (byRule && cited.length === 0) return null;
  const company = companyOf(root, targets);
  const holders = targets.files.filter((file) => blocksIn(file, cited).length > 0);
  const main = targets.files.filter(({ name }) => name === targets.main);
  const shared = (): RuleFile[] => targets.files.filter(({ path }) => !company.isPersonal(path));
  const whole = (): RuleFile[] =>
    (targets.main === undefined ? null : [holders, main, shared()].find(({ length }) => length > 0)) ?? targets.files;
  const sources = [
    ...byRule ? holders : whole(),
    ...new Set(cited.filter(({ rule }) => isLedgerOnly(rule)).map(({ file }) => file)),
  ];
  const ablated: Ablated[] = byRule
    ? cited.map(({ rule, file, block }) => ({ identity: rule.uid, place: file.name, text: block.text }))
    : sources.map(({ name, text }) => ({ identity: name, place: name, text }));
  const withoutSources: Change = (file) => sources.includes(file) ? null : file.text;
  const change: Change = byRule ? (file) => textWithout(file, cited) : withoutSources;
  return trialOn(testCase, { root, conditions, cited, sources, company }, ablated, change);
}

/** A case of a rule that is gone, on today's text of the file that held it. Both arms are alike. */
export function replayTrial(root: Root, testCase: Case, gone: Rule, targets: Targets, conditions: Conditions): Trial {
  const setting = { root, cited: [], sources: targets.files.slice(0, 1), company: companyOf(root, targets) };
  const ablated = [{ identity: gone.uid, place: "", text: "" }];
  return trialOn(testCase, { ...setting, conditions: { ...conditions, ablate: "rule" } }, ablated, ({ text }) => text);
}

function roleKeys({ keys }: Trial, role: Trial["role"], detail: string): PerArm<string> {
  return perArm((arm) => sha256(JSON.stringify([role, arm, keys.without, detail])));
}

/** The key of the trial's control runs. Null when it needs none: only a drafted case may be unable to fail. */
export function controlKey(trial: Trial): string | null {
  const { drafted } = trial.case;
  return drafted && trial.cited.length > 0 ? roleKeys(trial, "control", drafted.inverted).without : null;
}

function inRole(trial: Trial, role: Trial["role"], detail: string, change: Change): Trial {
  return { ...trial, role, keys: roleKeys(trial, role, detail), ...layOut(trial, change) };
}

/** The trial with an order to do the opposite in the rule's place, which a case that can fail does fail. */
export function controlTrial(trial: Trial, inverted: string): Trial {
  return inRole(trial, "control", inverted, (file) => {
    const blocks = blocksIn(file, trial.cited);
    if (file.path === trial.root.ledger) return rewordLedgerOnly(file, blocks, inverted);
    return withOpposites(file.text, blocks, () => inverted);
  });
}

/** The trial on exactly the files that deleting all of these rules would leave, the files that they import included. */
export function confirmationTrial(trial: Trial, deleting: readonly Placed[]): Trial {
  const realPaths = (files: readonly RuleFile[]): Set<string> => new Set(files.map(({ path }) => realPath(path)));
  const seeded = realPaths([...trial.sources, ...trial.beside]);
  const arrived = new Set(
    trial.stages.with.arrivals.filter(({ kind }) => kind === "instructions")
      .map(({ source }) => realPath(userPath(trial.root.dir, source))),
  );
  // A copy of the repository also has the files that load later, such as a subfolder's. Any may cover for the rule.
  const later = (trial.case.workspace ? trial.company.all : [])
    .filter(({ path }) => !seeded.has(realPath(path)) && !arrived.has(realPath(path)));
  const reachable = new Set([...arrived, ...realPaths(later)]);
  const edited = [...new Set(deleting.map(({ file }) => file))]
    .filter(({ path }) => reachable.has(realPath(path)) && !seeded.has(realPath(path)));
  const beside = [...trial.beside, ...edited];
  const confirming = inRole({ ...trial, beside }, "confirmation", "", (file) => textWithout(file, deleting));
  if (later.length === 0) return confirming;
  const { stages } = confirming;
  const hash = sha256(
    JSON.stringify([stages.without.hash, later.map(({ name, text }) => [name, plainText(text)]).sort()]),
  );
  return { ...confirming, stages: { ...stages, without: { ...stages.without, hash } } };
}

/** The hash of each rule under test, by id. Null unless rules are ablated. */
export function ruleHashes({ conditions, cited }: Trial): Record<string, string> | null {
  if (conditions.ablate !== "rule") return null;
  return Object.fromEntries(cited.map(({ rule, block }) => [rule.id, sha256(block.text)]));
}

/** Why a case that asks for the repository cannot run there, or null. */
export function whyNotInCopy({ case: { workspace, plugins }, stages }: Trial): string | null {
  const needsMore = plugins.length + stages.with.programs.length + stages.with.tools.length > 0;
  return workspace && needsMore ? "a run in the repository loads rule files only: no hook, skill or plugin" : null;
}

/** Why the model would see the same in both arms, so that the rule would always look inert. Null when it would not. */
export function whyUnmeasurable(trial: Trial): string | null {
  const { stages, sources, conditions, case: { plugins } } = trial;
  const unfit = whyNotInCopy(trial);
  if (unfit !== null || conditions.ablate === "none") return unfit;
  if (stages.with.visibleHash === stages.without.visibleHash) {
    return "the rule would not reach the model: it is empty, or in a comment that the client drops";
  }
  const parts = plugins.flatMap((plugin) => PLUGIN_PARTS.map((part) => realPath(join(plugin, part))));
  const shared = sources.find(({ path }) => parts.some((part) => isInside(part, realPath(path))));
  return shared ? `the case loads a plugin that holds ${shared.name}, so both arms would have the rule` : null;
}
