// A number that looks like a verdict is read as one, so this is built to refuse: per project, never pooled.
import { basename, dirname } from "@std/path";
import { compareText } from "../../base/text.ts";
import { projectOf } from "../../base/git/project.ts";
import { isActive } from "../../rules/ledger/rule.ts";
import type { ListedRule } from "../../rules/catalog.ts";
import type { Tally } from "../scan/scan.ts";

export const FEWEST_PROMPTS = 50;
const LEAST_CHANGE = 0.05;
/** Two standard errors, or about 95%. */
const LEAST_ERRORS = 1.96;

export interface Side {
  prompts: number;
  candidates: number;
}

export interface Impact {
  project: string;
  project_name: string;
  /** The rules that came in on one day, whose effects cannot be told apart. */
  rules: string[];
  /** When the first of them did, in ISO 8601. */
  at: string;
  before: Side;
  after: Side;
  verdict: "no conclusion" | "no clear change" | "fewer corrections" | "more corrections";
}

function verdictOn(before: Side, after: Side): Impact["verdict"] {
  if (Math.min(before.prompts, after.prompts) < FEWEST_PROMPTS) return "no conclusion";
  const change = after.candidates / after.prompts - before.candidates / before.prompts;
  const pooled = (before.candidates + after.candidates) / (before.prompts + after.prompts);
  const error = Math.sqrt(pooled * (1 - pooled) * (1 / before.prompts + 1 / after.prompts));
  if (Math.abs(change) < Math.max(LEAST_CHANGE, LEAST_ERRORS * error)) return "no clear change";
  return change < 0 ? "fewer corrections" : "more corrections";
}

function sideOf(tallies: readonly { candidate: boolean }[]): Side {
  return { prompts: tallies.length, candidates: tallies.filter(({ candidate }) => candidate).length };
}

/** A project's id is its git folder, or a plain folder. */
function nameOf(project: string): string {
  return basename(basename(project) === ".git" ? dirname(project) : project);
}

function coverOf({ store, scope, details, root }: ListedRule): (project: string) => boolean {
  if (store === "global" || scope === "global") return () => true;
  const { project: id = null, project_name: name = null } = details;
  const own = store === "project" ? projectOf(root.dir).id : id;
  return (project) => own === null ? nameOf(project) === name : project === own;
}

/**
 * For each project and each day on which rules came into force there, the share of prompts that were candidates before
 * and after. An adopted rule was in its file long before the ledger knew it, so it has no such day.
 */
export function measureImpact(rules: readonly ListedRule[], tallies: readonly Tally[]): Impact[] {
  const dated = rules.filter((rule) => isActive(rule) && rule.origin !== "adopted")
    .map((listed) => ({ name: listed.name, time: Date.parse(listed.since), covers: coverOf(listed) }))
    .filter(({ time }) => !Number.isNaN(time)).sort((a, b) => a.time - b.time);
  const projects = [...Map.groupBy(tallies.filter(({ project }) => project !== ""), ({ project }) => project)];
  return projects.sort(([a], [b]) => compareText(a, b)).flatMap(([project, own]) => {
    const prompts = own.map(({ at, candidate }) => ({ time: Date.parse(at), candidate }));
    const days = Map.groupBy(
      dated.filter(({ covers }) => covers(project)),
      ({ time }) => new Date(time).toDateString(),
    );
    return [...days.values()].map((day): Impact => {
      const start = day[0]!.time;
      const before = sideOf(prompts.filter(({ time }) => time < start));
      const after = sideOf(prompts.filter(({ time }) => time >= start));
      const names = { project, project_name: nameOf(project), rules: day.map(({ name }) => name) };
      return { ...names, at: new Date(start).toISOString(), before, after, verdict: verdictOn(before, after) };
    });
  });
}
