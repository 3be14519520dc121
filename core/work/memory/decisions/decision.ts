import { normalize } from "@std/path";
import { matchesGlob } from "../../../base/glob.ts";
import { getOrMake } from "../../../base/memo.ts";
import { withSlashes } from "../../../base/platform.ts";
import { redact } from "../../../base/redact.ts";
import { oneLine } from "../../../base/text.ts";
import { fingerprint } from "../../../base/store/session.ts";
import { liesIn } from "../../paths.ts";
import type { ApprovedPlan } from "../../approved_plans.ts";
import { currentLinks, type Link } from "./links.ts";

/** An approved plan, with the commits that carried it out. Secrets are redacted. */
export interface Decision {
  id: string;
  /** When it was approved, in UTC. */
  at: string;
  session: string;
  title: string;
  rationale: string;
  files: { path: string; reason: string; committed: boolean }[];
  rules_cited: string[];
  rules_shown: string[];
  /** Oldest first. */
  commits: string[];
}

/** Whether a planned path is the file, a folder that holds it, or a glob that it fits. */
export function covers(planned: string, path: string): boolean {
  return liesIn(planned, path) || (planned.includes("*") && matchesGlob(planned, path));
}

function idOf(plan: ApprovedPlan): string {
  return `D-${fingerprint(plan.fingerprint).slice(-8)}`;
}

function decisionOf(plan: ApprovedPlan, links: readonly Link[]): Decision {
  const id = idOf(plan);
  const changes = links.flatMap(({ files }) => files).filter(({ decision }) => decision === id);
  const changed = new Set(changes.flatMap(({ path, from }) => from === undefined ? [path] : [path, from]));
  const files = plan.files.map((file) => {
    const path = withSlashes(normalize(file.path));
    const committed = changed.has(path) || changed.values().some((each) => covers(path, each));
    return { path, reason: oneLine(redact(file.reason)), committed };
  });
  return {
    id,
    at: plan.at,
    session: plan.session,
    title: oneLine(redact(plan.title)),
    rationale: oneLine(redact(plan.analysis)),
    files,
    rules_cited: plan.rules,
    rules_shown: [...new Set(links.flatMap(({ rules_shown }) => rules_shown))],
    commits: links.map(({ commit }) => commit),
  };
}

/** Newest first. A plan that was revised before any commit came of it gives way to its revision. */
export function decisionsOf(plans: readonly ApprovedPlan[], links: readonly Link[]): Decision[] {
  const linked = new Map<string | null, Link[]>();
  for (const link of currentLinks(links)) {
    for (const id of new Set(link.files.map(({ decision }) => decision))) getOrMake(linked, id, () => []).push(link);
  }
  const decisions = new Map<string, Decision>();
  const subjects = new Set<string>();
  for (const plan of plans.toReversed()) {
    const [id, subject] = [idOf(plan), `${plan.session}\n${plan.title}`];
    const revised = subjects.has(subject) && !linked.has(id);
    if (!revised && !decisions.has(id)) decisions.set(id, decisionOf(plan, linked.get(id) ?? []));
    subjects.add(subject);
  }
  return [...decisions.values()];
}
