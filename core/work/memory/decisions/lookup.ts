// What `memory recall` finds.
import type { Project } from "../../../base/git/project.ts";
import { search } from "../../../base/search/search.ts";
import type { Damage } from "../../../base/store/jsonl.ts";
import { approvedPlans } from "../../approved_plans.ts";
import { covers, type Decision, decisionsOf } from "./decision.ts";
import { indexOf } from "./entries.ts";
import { type Change, currentLinks, lastChanges, readLinks } from "./links.ts";

/** Newest first or, with a query, those that share a word with it, best first. An id finds its decision. */
export function findDecisions(project: Project, query: string, onDamage: (damage: Damage) => void): Decision[] {
  const decisions = decisionsOf(approvedPlans(project.id, onDamage), readLinks(project));
  if (query.trim() === "") return decisions;
  const named = decisions.find(({ id }) => id.toLowerCase() === query.trim().toLowerCase());
  if (named) return [named];
  return search(indexOf(decisions), query, { abstain: false, limit: decisions.length })
    .map(({ position }) => decisions[position]!);
}

/** The decisions that planned or changed a file, under its earlier names too, and its last linked change. */
export function fileHistory(
  project: Project,
  path: string,
  onDamage: (damage: Damage) => void,
): { decisions: Decision[]; last: (Change & { commit: string }) | null } {
  const links = readLinks(project);
  const [names, ids] = [new Set([path]), new Set<string | null>()];
  for (const change of currentLinks(links).reverse().flatMap(({ files }) => files)) {
    if (!names.has(change.path)) continue;
    ids.add(change.decision);
    if (change.from !== undefined) names.add(change.from);
  }
  const decisions = decisionsOf(approvedPlans(project.id, onDamage), links)
    .filter(({ id, files }) => ids.has(id) || files.some((file) => covers(file.path, path) || covers(path, file.path)));
  return { decisions, last: lastChanges(links).get(path) ?? null };
}
