// The rules of all three stores that bear on a project.
import { Refusal } from "../base/errors.ts";
import { checkoutAt } from "../base/git/checkout.ts";
import { type Project, projectOf } from "../base/git/project.ts";
import { ambiguous, findRule, type Ledger, projectRoot, readLedger, withLedger } from "./ledger/ledger.ts";
import { isActive, type Rule } from "./ledger/rule.ts";
import { realPath, userPath } from "../base/store/paths.ts";
import { privateRoot, type Root, rootAt } from "../base/store/root.ts";
import { oneLine } from "../base/text.ts";
import { readText } from "../base/store/files.ts";
import { ownUserDir } from "../host/registry.ts";

/** A rule as every command sees it. */
export interface ListedRule extends Rule {
  root: Root;
  store: "project" | "global" | "private";
  /** What commands take: `R0007`, `global:R0007` or `M0007`. */
  name: string;
  /** When it last came into force, or else when it entered the ledger. */
  since: string;
}

export interface Catalog {
  ledgers: Ledger[];
  /** Whatever their status. A private rule that has been approved is listed only as its copy. */
  rules: ListedRule[];
}

/** What commands take for a rule of this store, seen from a project. */
export function nameIn(store: ListedRule["store"], id: string): string {
  return store === "global" ? `global:${id}` : id;
}

/** Whether a rule is in force for the project at `dir`, if it is in force at all. */
export function reaches(rule: Rule & Pick<ListedRule, "store">, dir: string): boolean {
  return rule.store !== "private" || rule.scope === "global" || belongsTo(rule, projectOf(dir));
}

/** Whether a private project rule is this project's. An import may know its project only by name. */
export function belongsTo(rule: Rule, here: Project): boolean {
  const { project, project_name } = rule.details;
  return project ? project === here.id : project_name === here.name;
}

/** The root's rules, the global ones, and the private ones of every project: see `reaches`. */
export function readCatalog(root: Root): Catalog {
  const global = rootAt(ownUserDir());
  const isGlobal = realPath(global.dir) === realPath(root.dir);
  const stores: [ListedRule["store"], Ledger][] = [];
  if (!isGlobal) stores.push(["project", readLedger(root)]);
  stores.push(["global", readLedger(isGlobal ? root : global)]);
  const mined = readLedger(privateRoot());
  stores.push(["private", mined]);
  const livePrivately = new Set(mined.rules.filter(isActive).map(({ uid }) => uid));
  const rules = stores.flatMap(([store, ledger]) => {
    const removed = new Set(ledger.moves.filter(({ kind }) => kind === "removal").map(({ ref }) => ref));
    // Approving a live rule moves it, and does not start it.
    const startedIn = ({ uid }: Rule): Ledger => livePrivately.has(uid) && !removed.has(uid) ? mined : ledger;
    return ledger.rules.filter((rule) => store !== "private" || !rule.details.approved_into)
      .map((rule): ListedRule => ({
        ...rule,
        root: ledger.root,
        store,
        name: isGlobal ? rule.id : nameIn(store, rule.id),
        since: startedIn(rule).inForceSince.get(rule.uid) ?? rule.at,
      }));
  });
  return { ledgers: stores.map(([, ledger]) => ledger), rules };
}

/** The root whose rules a command may change from here. Outside a repository, a ledger further up may be anyone's. */
export function rootToChange(here: Root): Root {
  return checkoutAt(here.dir) ? projectRoot(here) : here;
}

/** As `readCatalog`, but a subfolder of a repository with no ledger has the rules of its project's root. */
export function catalogFrom(here: Root): Catalog {
  return readCatalog(rootToChange(here));
}

/** The folder that the private rule of this name was approved into, or null. */
export function findApproved({ ledgers }: Catalog, name: string): string | null {
  const rule = ledgers.find(({ root }) => root.dir === privateRoot().dir)?.rules.find(({ id }) => id === name);
  return rule?.details.approved_into ?? null;
}

/** The rule with this name or uid. Refuses one that is unknown or ambiguous. */
export function findListed({ rules, ledgers }: Catalog, name: string): ListedRule {
  const found = rules.filter((rule) => [rule.name, rule.uid, nameIn(rule.store, rule.id)].includes(name));
  if (found.length > 1) throw ambiguous(name, found);
  if (found[0]) return found[0];
  const approved = findApproved({ rules, ledgers }, name);
  if (approved) throw new Refusal(`${name} was approved into ${approved}. trimwrit rule list there shows its new id.`);
  throw new Refusal(`there is no rule ${name}. trimwrit rule list shows them.`);
}

/** Does the work on the rule as it is under its root's lock. A preview takes no lock, since that creates files. */
export function withRule<T>(listed: ListedRule, apply: boolean, work: (ledger: Ledger, rule: ListedRule) => T): T {
  const { root, uid, store, name, since } = listed;
  if (!apply) return work(readLedger(root), listed);
  return withLedger(root, (ledger) => work(ledger, { ...findRule(ledger, uid), root, store, name, since }));
}

/** Such a private rule may still stand in the user's CLAUDE.md, in the other tool's form, which trimwrit does not edit. */
export function wasImportedFromRuleFile(rule: Rule & Pick<ListedRule, "root">): boolean {
  return rule.root.dir === privateRoot().dir && rule.origin === "imported" && rule.target !== null;
}

/** Refuses while that file still delivers it. `otherwise` says what the change would then come to. */
export function requireOutOfFile(rule: ListedRule, otherwise: string): void {
  if (!wasImportedFromRuleFile(rule)) return;
  // The file names only the trigger of a deferred rule.
  const words = (rule.delivery === "on-demand" ? rule.details.trigger : rule.text) ?? "";
  if (!oneLine(readText(userPath(rule.root.dir, rule.target!)) ?? "").includes(words)) return;
  throw new Refusal(
    `${rule.name} is already in ${rule.target}, where trimwrit did not write it, so ${otherwise}. ` +
      "Delete it there first, or leave it as it is.",
  );
}
