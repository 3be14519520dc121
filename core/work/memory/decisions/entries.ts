// What the `context` gate asks about decisions, worked out from the two logs. A hook loads this only for a stale cache.
import { excerpt } from "../../../base/text.ts";
import type { Project } from "../../../base/git/project.ts";
import { buildIndex } from "../../../base/search/build.ts";
import { pack } from "../../../base/search/table.ts";
import type { ApprovedPlan } from "../../approved_plans.ts";
import { plansPath } from "../../paths.ts";
import { type Decision, decisionsOf } from "./decision.ts";
import { abridged, describeDecision, headline, shortCommit, withinBudget } from "./digest.ts";
import { lastChanges, readLinks, readRows } from "./links.ts";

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

export function indexOf(decisions: readonly Decision[]): Map<string, Uint32Array> {
  const documents = decisions.map(({ title, rationale, files }) => (
    { title, rationale, files: files.map(({ path, reason }) => `${path} ${reason}`).join("\n") }
  ));
  return buildIndex(documents, { title: 3, files: 1.5 });
}

function briefingOf(decisions: readonly Decision[]): string | null {
  const newest = decisions.slice(0, BRIEFING.decisions).map((decision) => abridged(decision, 160, 3));
  const kept = withinBudget(newest, BRIEFING.tokens).decisions;
  return kept.length > 0 ? [BRIEFING.heading, ...kept.map(describeDecision)].join("\n") : null;
}

export function entriesOf(project: Project): Map<string, Uint32Array> {
  const links = readLinks(project);
  const decisions = decisionsOf(readRows<ApprovedPlan>(plansPath(project.id), PLAN_TYPES), links);
  const entries = indexOf(decisions).set("@briefing", pack(briefingOf(decisions)));
  const brief = new Map(decisions.map((decision) => [decision.id, abridged(decision, 400, 6)]));
  [...brief.values()].forEach((decision, position) => {
    entries.set(`@decision ${position}`, pack({ id: decision.id, text: describeDecision(decision) }));
  });
  for (const [path, { commit, decision: id, reason }] of lastChanges(links)) {
    const decision = brief.get(id ?? "");
    if (decision === undefined) continue;
    const text = `${path} last changed in ${shortCommit(commit)}: ${excerpt(reason, 200)}\n` +
      `  Decision: ${headline(decision)}${decision.rationale && `\n  Why: ${decision.rationale}`}`;
    entries.set(`@file ${path}`, pack({ id: `${id}:${path}`, text }));
  }
  return entries;
}
