// What the commands of the `rule` family have in common.
import { Refusal } from "../core/base/errors.ts";
import { type Catalog, catalogFrom, findListed, type ListedRule } from "../core/rules/catalog.ts";
import type { Edit } from "../core/rules/files/rule_files.ts";
import { readExact, writeAtomic } from "../core/base/store/files.ts";
import { userPath } from "../core/base/store/paths.ts";
import type { Root } from "../core/base/store/root.ts";
import { printDiff } from "./diff.ts";
import { note, printJson, warn, warnDamage } from "./output.ts";
import type { Budget } from "../core/rules/lint/budget.ts";
import { EXIT } from "./command.ts";
import { agentStartedUs } from "../core/host/calling_agent.ts";
import { basename, dirname } from "@std/path";
import { whoWillNotSee } from "../core/host/harness/views.ts";
import { readLedger } from "../core/rules/ledger/ledger.ts";
import { adoptById, asIfAdopted } from "../core/rules/units/adopt.ts";
import { isGlobalRoot } from "../core/rules/files/on_demand.ts";

export const PREVIEW_FLAGS = {
  "dry-run": { type: "switch", help: "Show the change, and write nothing" },
  "apply": { type: "switch", help: "Your yes for a hand-written rule, which is otherwise only shown" },
} as const;

export const OUT_FLAG = { type: "text", value: "FILE", help: "Write to this new file" } as const;

/** Writes to a file that the user named, and never over other text. */
export function writeNew(typed: string, text: string): void {
  const path = userPath(Deno.cwd(), typed);
  if ((readExact(path) || text) !== text) {
    throw new Refusal(`${typed} already exists. Delete it, or name another file.`);
  }
  writeAtomic(path, text);
  note(`wrote ${typed}`);
}

/** Reads all three stores, and warns of damaged lines. */
export function openCatalog(root: Root): Catalog {
  const catalog = catalogFrom(root);
  warnDamage(catalog.ledgers.flatMap(({ damage }) => damage));
  return catalog;
}

/** The rule with this name, which may also be that of a hand-written unit. That is adopted, but for a dry run. */
export function findOrAdopt(root: Root, name: string, dryRun: boolean = false): ListedRule {
  const ledger = readLedger(root);
  if (!dryRun) adoptById(ledger, name);
  const unit = dryRun && asIfAdopted(ledger, name);
  if (unit) return { ...unit, root, store: isGlobalRoot(root) ? "global" : "project", name, since: unit.at };
  return findListed(openCatalog(root), name);
}

/** How `--json` says which rule a command changed. */
export function namesOf({ name, uid }: { name: string; uid: string }): { rule: string; uid: string } {
  return { rule: name, uid };
}

/** Naming a rule is a yes, unless a person wrote its words: then the diff comes first. */
export function mayApply(rule: ListedRule, flags: { "dry-run": boolean; "apply": boolean }): boolean {
  if (flags["dry-run"] && flags.apply) throw new Refusal("--dry-run and --apply contradict each other. Drop one.");
  return !flags["dry-run"] && (flags.apply || rule.origin !== "adopted");
}

/** Refuses in the agent's shell. `what` is the decision, as the subject of a sentence. */
export function requireUser(what: string, command: string): void {
  if (!agentStartedUs()) return;
  throw new Refusal(`${what} is your decision, not the agent's. Run trimwrit ${command} in your own terminal.`);
}

export function printEdits(edits: readonly Edit[]): void {
  for (const edit of edits) if (edit.before !== edit.after) printDiff(edit);
}

/** Names each host in use here that will not see a rule in these files. A deferred rule's own file is for none to load. */
export function warnOfUnseen({ dir }: Root, paths: readonly string[]): void {
  for (const path of paths.filter((path) => basename(dirname(path)) !== "on-demand")) {
    for (const sentence of whoWillNotSee(dir, path)) warn(sentence);
  }
}

/** The names of the files that change. */
export function changedFiles(edits: readonly Edit[]): string[] {
  return edits.filter(({ before, after }) => before !== after).map(({ name }) => name);
}

/** Says which budgets kept a rule from being written, and returns the exit code. */
export function reportOverBudget(budgets: readonly Budget[], json: boolean): number {
  const why = budgets
    .map(({ name, tokens, budget }) => `${name} would grow to about ${tokens} tokens, over its budget of ${budget}.`)
    .join(" ");
  note(`nothing was written: ${why} Shorten the rule, prune another, or raise the limit in .trimwrit/budget.json.`);
  if (json) printJson<"over budget">({ action: "none", why, budgets });
  return EXIT.overBudget;
}
