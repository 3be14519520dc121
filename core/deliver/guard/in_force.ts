// Which guards hold in a folder. This reads whole ledgers: hooks go through cache.ts.
import { dirname, join, relative } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { checkoutAt } from "../../base/git/checkout.ts";
import { projectOf } from "../../base/git/project.ts";
import { foldRows } from "../../rules/ledger/fold.ts";
import type { Ledger } from "../../rules/ledger/ledger.ts";
import { hasGuard, isActive, requireSound } from "../../rules/ledger/rule.ts";
import { readRows } from "../../rules/ledger/private_fields.ts";
import { type ListedRule, nameIn, reaches } from "../../rules/catalog.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import { realPath, stateDir } from "../../base/store/paths.ts";
import { privateRoot, type Root, rootAt } from "../../base/store/root.ts";
import type { Guard } from "../../rules/ledger/details.ts";
import { requiredLiterals } from "./literals.ts";
import { ownUserDir } from "../../host/registry.ts";

/** A guard with all that a hook needs to know of its rule. Plain JSON. */
export interface LoadedGuard {
  uid: string;
  name: string;
  text: string;
  guard: Guard;
  /** See `requiredLiterals`. */
  literals: string[];
  /** The folder that a path glob starts at. Null for a global rule. */
  base: string | null;
}

export interface InForce {
  guards: LoadedGuard[];
  /** Why a guard may be missing. */
  faults: string[];
}

/** One ledger, with its copy in the main checkout first when it is in a worktree. */
interface Source {
  store: ListedRule["store"];
  roots: Root[];
}

/** `dir` is any folder of the project at hand. */
export function loadGuard(rule: Omit<ListedRule, "since">, guard: Guard, dir: string): LoadedGuard {
  const { uid, name, store } = rule;
  const base = store === "project"
    ? realPath(rule.root.dir)
    : store === "private" && rule.scope === "project"
    ? projectOf(dir).dir
    : null;
  return { uid, name, text: rule.text ?? "", guard, literals: requiredLiterals(guard.pattern), base };
}

/** Where a ledger that bears on the folder may be: in it or above it within its checkout, global, or private. */
export function sourcesFor(dir: string): Source[] {
  const checkout = checkoutAt(dir);
  const main = checkout?.isMain ? null : checkout?.mainTop;
  const [global, state] = [realPath(ownUserDir()), realPath(stateDir())];
  const sources: Source[] = [];
  for (let folder = realPath(dir);; folder = dirname(folder)) {
    const twin = main ? [rootAt(join(main, relative(checkout!.top, folder)))] : [];
    const root = rootAt(folder);
    if (folder !== global && root.data !== state) sources.push({ store: "project", roots: [...twin, root] });
    if (folder === checkout?.top || folder === dirname(folder)) break;
  }
  return [...sources, { store: "global", roots: [rootAt(global)] }, { store: "private", roots: [privateRoot()] }];
}

/** The copies as git would merge them, so that a guard set or cleared in the main checkout needs no commit. */
function readMerged(roots: readonly Root[]): Ledger {
  const damage: Damage[] = [];
  const rows = roots.flatMap((root) => [...readRows(root, (line) => damage.push(line))]);
  const distinct = roots.length === 1 ? rows : new Map(rows.map((row) => [JSON.stringify(row), row])).values();
  return { root: roots.at(-1)!, damage, ...foldRows(distinct) };
}

/** The guards of the rules that are in force for a session started in `dir`. One bad guard does not stop the rest. */
export function guardsInForce(dir: string, sources: readonly Source[] = sourcesFor(dir)): InForce {
  const found: InForce = { guards: [], faults: [] };
  for (const { store, roots } of sources) {
    const ledger = readMerged(roots);
    const [damaged] = ledger.damage;
    if (damaged) found.faults.push(`${damaged.path}: line ${damaged.line} is damaged, so a guard may be missing`);
    for (const rule of ledger.rules.filter((rule) => isActive(rule) && hasGuard(rule))) {
      const listed = { ...rule, root: ledger.root, store, name: nameIn(store, rule.id) };
      try {
        if (store === "private") requireSound(rule);
        if (store === "private" && (rule.details.approved_into || !reaches(listed, dir))) continue;
        if (rule.guard) found.guards.push(loadGuard(listed, rule.guard, dir));
        else found.faults.push(`the guard of ${listed.name} is off: ${rule.guardFault}`);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        found.faults.push(error.message);
      }
    }
  }
  return found;
}
