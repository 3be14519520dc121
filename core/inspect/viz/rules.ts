import { ruleTokens } from "../../host/rule_tokens.ts";
import { isActive, requireSound, type Rule } from "../../rules/ledger/rule.ts";
import { type Catalog, type ListedRule, reaches } from "../../rules/catalog.ts";
import { currentText, type Opened } from "../../rules/listing.ts";
import { blockFinder, readRuleFiles } from "../../rules/files/rule_files.ts";
import { realPath, statOf, userPath } from "../../base/store/paths.ts";
import { surveyUnits } from "../../rules/units/units.ts";
import { readOrNote, type Troubles } from "./cases.ts";
import { fileOf, isLedgerOnly } from "../../rules/delivery.ts";
import { distinctBy } from "@std/collections/distinct-by";

/** A rule as it stands today, be it in a ledger or only written by hand. */
export interface RuleFacts extends Pick<Rule, "text" | "scope" | "delivery" | "tag" | "incident"> {
  name: string;
  /** `missing`: the ledger has it in force, and its file does not hold it. */
  status: Rule["status"] | "missing";
  origin: Rule["origin"] | "hand-written";
  file: string | null;
  /** From 1 and inclusive. Null when no file holds it. */
  line: number | null;
  end: number | null;
  /** An estimate, for one showing. */
  tokens: number;
}

/** `RuleFacts`, and what links them to the rest of the graph. */
export type LinkedRule = RuleFacts & Pick<ListedRule, "root" | "cases" | "corrections">;

/** The rules that bear on the project, and the hand-written units that no rule stands for yet. */
export function readRules(catalog: Catalog, loaded: readonly string[], troubles: Troubles): LinkedRule[] {
  const own = catalog.ledgers[0]!;
  const { root } = own;
  const recorded = own.rules.filter(isActive).flatMap((rule) => rule.target ?? [])
    .filter((name) => statOf(userPath(root.dir, name))?.isFile);
  const opened = [...new Set([...loaded, ...recorded])]
    .flatMap((name) => readOrNote(troubles, () => readRuleFiles(root, [name])) ?? []);
  const files = distinctBy(opened, ({ path }) => realPath(path));
  const blocksOf = blockFinder(root, files);
  const loadedPaths = new Set(loaded.map((name) => userPath(root.dir, name)));
  const units = readOrNote(troubles, () => surveyUnits(own, files.filter(({ path }) => loadedPaths.has(path)))) ?? [];
  const unitOf = new Map(units.map((unit) => [unit.rule?.uid, unit]));
  const otherFiles: Opened = new Map();

  // Not `listRules`: where a rule stands is told by its recorded words, and that gives today's.
  const listed = catalog.rules.filter((rule) => reaches(rule, root.dir)).map((rule): LinkedRule => {
    requireSound(rule);
    const isOwn = rule.root === root;
    const inFile = isOwn && isActive(rule) && fileOf(rule) !== null;
    const found = inFile ? blocksOf(rule)[0] : undefined;
    const unit = isOwn ? unitOf.get(rule.uid) : undefined;
    const text = found?.block.text ?? unit?.text ?? currentText(rule, otherFiles);
    const { name, scope, delivery, origin, tag, incident } = rule;
    const status = inFile && delivery === "always" && !found && !unit ? "missing" : rule.status;
    const file = (found ?? unit)?.file.name ?? rule.target;
    const tokens = text === null ? 0 : ruleTokens(`${text}\n`);
    const { line = null, end = null } = found?.block ?? unit ?? {};
    const facts = { name, text, scope, delivery, origin, tag, incident, status, file, line, end, tokens } as const;
    // A rule that no file holds has no marker, so its cases are named after it.
    const cases = found?.block.cases ?? (isLedgerOnly(rule) ? [...rule.cases, rule.id] : rule.cases);
    return { ...facts, root: rule.root, cases, corrections: rule.corrections };
  });
  const kind = { scope: "project", delivery: "always", status: "live", origin: "hand-written" } as const;
  const unrecorded = { tag: null, incident: null, cases: [], corrections: [] };
  const unadopted = units.filter(({ rule, file }) => !rule && loadedPaths.has(file.path))
    .map(({ id: name, text, file, line, end, tokens }): LinkedRule => (
      { name, text, ...kind, ...unrecorded, file: file.name, line, end, tokens, root }
    ));
  return [...listed, ...unadopted];
}
