// What the `context` gate asks about decisions, worked out once for each state of the two logs.
import { join } from "@std/path";
import { excerpt } from "../../base/text.ts";
import type { Project } from "../../git/project.ts";
import { buildIndex, type Fields } from "../../search/build.ts";
import { DamagedTable, pack, type Table, unpack, withTable, writeTable } from "../../search/table.ts";
import { isMissing, stateDir, statOf } from "../../store/paths.ts";
import { fingerprint } from "../../store/session.ts";
import type { ApprovedPlan } from "../../work/plans.ts";
import { memoryFolder } from "../folder.ts";
import { type Decision, decisionsOf } from "./decision.ts";
import { abridged, describeDecision, headline, shortHash, withinBudget } from "./digest.ts";
import { lastChanges, linksPath, readLinks, readRows } from "./links.ts";

/** Something to tell the agent. The id changes when there is something new to say. */
export interface Recalled {
  id: string;
  text: string;
}

/** Raise it when the entries or their wording change. */
const FORMAT = 1;
const BRIEFING = { decisions: 5, tokens: 480, heading: "Plans that the user approved in this project, newest first:" };
const PLAN_TYPES = {
  session: "string",
  at: "string",
  fingerprint: "string",
  title: "string",
  analysis: "string",
  files: "list",
  rules: "list",
} as const;

export const WEIGHTS = { title: 3, files: 1.5 };

export function searchFields({ title, rationale, files }: Decision): Fields {
  return { title, rationale, files: files.map(({ path, reason }) => `${path} ${reason}`).join("\n") };
}

/** The log behind `approvedPlans`, whose schema library would cost a hook more than all of its own work. */
function plansPath(project: Project): string {
  return join(stateDir(), "plans", `${fingerprint(project.id)}.jsonl`);
}

function briefingOf(decisions: readonly Decision[]): string | null {
  const newest = decisions.slice(0, BRIEFING.decisions).map((decision) => abridged(decision, 160, 3));
  const kept = withinBudget(newest, BRIEFING.tokens).decisions;
  return kept.length > 0 ? [BRIEFING.heading, ...kept.map(describeDecision)].join("\n") : null;
}

function entriesOf(project: Project): Map<string, Uint32Array> {
  const links = readLinks(project);
  const decisions = decisionsOf(readRows<ApprovedPlan>(plansPath(project), PLAN_TYPES), links);
  const entries = buildIndex(decisions.map(searchFields), WEIGHTS).set("@briefing", pack(briefingOf(decisions)));
  const brief = new Map(decisions.map((decision) => [decision.id, abridged(decision, 400, 6)]));
  [...brief.values()].forEach((decision, position) => {
    entries.set(`@decision ${position}`, pack({ id: decision.id, text: describeDecision(decision) }));
  });
  for (const [path, { commit, decision: id, reason }] of lastChanges(links)) {
    const decision = brief.get(id ?? "");
    if (decision === undefined) continue;
    const text = `${path} last changed in ${shortHash(commit)}: ${excerpt(reason, 200)}\n` +
      `  Decision: ${headline(decision)}${decision.rationale && `\n  Why: ${decision.rationale}`}`;
    entries.set(`@file ${path}`, pack({ id: `${id}:${path}`, text }));
  }
  return entries;
}

/** Reads a cache. Undefined when it is missing or damaged. */
export function fromCache<T>(path: string, read: (table: Table) => T): T | undefined {
  try {
    return statOf(path) ? withTable(path, read) : undefined;
  } catch (error) {
    if (error instanceof DamagedTable || isMissing(error)) return undefined;
    throw error;
  }
}

/** Replaces a cache in the project's memory folder. */
export function writeCache(project: Project, name: string, entries: ReadonlyMap<string, Uint32Array>): void {
  Deno.mkdirSync(memoryFolder(project), { recursive: true, mode: 0o700 });
  writeTable(join(memoryFolder(project), name), entries);
}

/** Reads the cache, which is built again when it is stale or damaged. Undefined when no plan was ever approved. */
export function withDecisions<T>(project: Project, read: (table: Table) => T): T | undefined {
  const plans = statOf(plansPath(project));
  if (plans === null) return undefined;
  const stamp = [FORMAT, plans.size, plans.mtime?.getTime(), statOf(linksPath(project))?.size].join(" ");
  const name = "decisions.index";
  const cached = fromCache(
    join(memoryFolder(project), name),
    (table) => unpack(table, "@stamp") === stamp ? { value: read(table) } : undefined,
  );
  if (cached) return cached.value;
  const entries = entriesOf(project).set("@stamp", pack(stamp));
  writeCache(project, name, entries);
  return read(entries);
}
