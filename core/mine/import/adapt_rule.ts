// One rule of claude-adapt-rules, in our terms.
import { join } from "@std/path";
import { asRefusal } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import { redactFully } from "../../base/secrets.ts";
import { oneLine, slug } from "../../base/text.ts";
import { translatePattern } from "../../cases/python_regex.ts";
import { compilePatterns } from "../../base/linear_pattern.ts";
import { readText } from "../../base/store/files.ts";
import { displayPath } from "../../base/store/paths.ts";
import { privateRoot } from "../../base/store/root.ts";
import { usableCues } from "../../cases/draft/cues.ts";
import { cueDetails } from "../../rules/cues.ts";
import type { Evidence } from "../evidence.ts";
import type { Proposal } from "../propose.ts";
import type { AdaptRule } from "./adapt_format.ts";
import type { ProjectFinder } from "./project_names.ts";
import { host } from "../../host/registry.ts";

interface Surroundings {
  findProject: ProjectFinder;
  /** The user's own CLAUDE.md, on one line. */
  globalFile: { name: string; text: string };
  /** How often each rule's guard refused a call, by the rule's old id. */
  guardFires: ReadonlyMap<string, readonly unknown[]>;
}

export interface Converted {
  /** The id that it had. */
  from: string;
  proposal: Proposal & { uid: string };
  evidence: Evidence[];
  warnings: string[];
}

export function readGlobalFile(): Surroundings["globalFile"] {
  const path = join(host.userDir(), "CLAUDE.md");
  return { name: displayPath(privateRoot().dir, path), text: oneLine(readText(path) ?? "") };
}

const uidOf = (...identity: string[]): string => shortHash(JSON.stringify(identity));

function redacted<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_, each) => typeof each === "string" ? redactFully(each) : each);
}

/** The peer counts violations without marking them. They are the latest words, said after the rule was adopted. */
function evidenceOf(old: AdaptRule, rule: string, findProject: ProjectFinder): Evidence[] {
  const entries = old.evidence.filter(({ quote }) => quote.trim() !== "");
  const violations = new Set(
    entries.filter(({ ts }) => Date.parse(ts) > Date.parse(old.adopted))
      .sort((a, b) => Date.parse(b.ts) - Date.parse(a.ts)).slice(0, old.violation_count),
  );
  return entries.map((entry) => {
    const { session, ts: at, project } = entry;
    const quote = oneLine(redactFully(entry.quote));
    return {
      ...{ uid: uidOf(rule, session, at, quote), rule, quote, at, session },
      relation: violations.has(entry) ? "violation" : "origin",
      // The peer makes one up for a queued prompt.
      uuid: entry.uuid.startsWith("q-") ? "" : entry.uuid,
      project: findProject(project, [session])?.id ?? project,
    };
  });
}

/** The gate runs a pattern that the linear engine does not take in a child process. */
function guardFault(pattern: string): Promise<string | null> {
  return compilePatterns([pattern]).catch(() => translatePattern(pattern, ""))
    .then(() => null, (error) => asRefusal(error).message);
}

/** All that has no place of its own. Not the user's words: `approve` copies details into a committed file. */
function remainderOf(old: AdaptRule, { guardFires }: Surroundings): object {
  const { rule: _rule, why: _why, cues: _cues, evidence, ...rest } = old;
  const extras = evidence.map(({ session: _s, ts: _t, quote: _q, project: _p, uuid: _u, ...extra }) => extra);
  return redacted({
    ...rest,
    ...extras.some((extra) => Object.keys(extra).length > 0) && { evidence: extras },
    ...guardFires.has(old.id) && { guard_fires: guardFires.get(old.id)!.length },
  });
}

export async function convertRule(old: AdaptRule, around: Surroundings): Promise<Converted> {
  const text = oneLine(old.rule);
  const uid = uidOf("claude-adapt-rules", old.id, text);
  const evidence = evidenceOf(old, uid, around.findProject);
  const warnings: string[] = [];

  const name = /^repo:(.*)/i.exec(old.scope)?.[1]?.trim() ?? null;
  const project = name === null ? null : around.findProject(name, evidence.map(({ session }) => session));
  if (name !== null && project === null && old.status !== "retired") {
    warnings.push(`the folder of ${name} was not found, so its rules reach any project of that name`);
  }

  const { tool, pattern, message } = old.guard;
  const fault = pattern === "" ? null : await guardFault(pattern);
  if (fault !== null) warnings.push(`${old.id} is imported without its guard, whose pattern cannot be used: ${fault}`);
  const guard = pattern !== "" && fault === null ? { tool: tool || "*", pattern, message: redactFully(message) } : null;

  // A global rule is in force only through the user's CLAUDE.md, which names just the trigger of a deferred one.
  const deferred = old.delivery === "on_demand" && old.trigger.trim() !== "";
  const inFile = name === null && around.globalFile.text.includes(deferred ? oneLine(old.trigger) : text);
  const live = old.status === "adopted" && (name !== null || inFile || guard !== null);
  if (old.status === "adopted" && !live) warnings.push(`${old.id} is not in your CLAUDE.md, so it awaits approval`);

  const since = [old.adopted, old.first_seen].find((time) => !Number.isNaN(Date.parse(time)));
  const proposal: Converted["proposal"] = {
    ...{ uid, text, origin: "imported", at: since, tag: slug(old.category, 5) || null },
    scope: name === null ? "global" : "project",
    status: old.status === "retired" ? "removed" : live ? "live" : "proposed",
    delivery: live && name === null && !inFile ? "guard" : deferred ? "on-demand" : "always",
    target: live && inFile ? around.globalFile.name : null,
    corrections: evidence.filter(({ relation }) => relation === "origin")
      .map(({ quote, session, at }) => ({ text: quote, session, at })),
    details: {
      project: project?.id ?? null,
      project_name: project?.name ?? name,
      ...redacted({ why: old.why || null, category: old.category || null, trigger: oneLine(old.trigger) || null }),
      enforceable: old.enforceable,
      ...cueDetails(usableCues(old.cues), text, { trigger: old.trigger }),
      ...guard && { guard },
      imported: remainderOf(old, around),
    },
  };
  return { from: old.id, proposal, evidence, warnings };
}
