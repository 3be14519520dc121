// One rule as the index sees it.
import { isActive, requireSound } from "../../rules/ledger/rule.ts";
import { orRefusal, Refusal } from "../../base/errors.ts";
import { type Catalog, type ListedRule, reaches } from "../../rules/catalog.ts";
import { currentCues } from "../../rules/cues.ts";
import { triggerText } from "../../rules/files/on_demand.ts";
import type { Fields, Weights } from "../../base/search/build.ts";
import { readText } from "../../base/store/files.ts";
import { userPath } from "../../base/store/paths.ts";
import type { Delivered } from "./stored.ts";
import { channelOf, isLedgerOnly } from "../../rules/delivery.ts";

export const WEIGHTS: Weights = {
  id: 1,
  when: 1,
  text: 1,
  cues: 0.75,
  topic: 0.5,
  why: 0.5,
  examples: 0.25,
  notes: 0.25,
};

export interface Entry {
  listed: ListedRule;
  delivered: Delivered;
  /** Null for a rule that is not ranked. */
  fields: Fields | null;
  floor: boolean;
  paths: string[];
  base: string | null;
  modes: string[];
  phases: string[];
}

/** The file that holds a deferred rule's words, which the user may have edited since. */
export function ownFile(rule: ListedRule): string | null {
  return rule.delivery === "on-demand" && rule.target !== null ? userPath(rule.root.dir, rule.target) : null;
}

function isMarker(line: string): boolean {
  return /^<!-- \/?trimwrit\b/.test(line) && line.trimEnd().endsWith("-->");
}

function wordsOf(rule: ListedRule): string {
  const path = ownFile(rule);
  if (path === null) return rule.text ?? "";
  return (readText(path) ?? "").split("\n").filter((line) => !isMarker(line)).join("\n").trim();
}

/** Null for a rule that retrieval does not deliver. Refuses one whose details or file cannot be read. */
function entryOf(rule: ListedRule): Entry | null {
  const { name, store } = rule;
  // A guard, a skill and a block of a rule file reach the model in their own ways.
  if (rule.status === "removed" || !(isLedgerOnly(rule) || channelOf(rule) === "deferred")) return null;
  requireSound(rule, rule.retrievalFault);
  const { details } = rule;
  const provisional = !isActive(rule);
  const words = provisional && !details.provisional ? "" : wordsOf(rule);
  if (words === "") return null;
  const { trigger, why, category, search } = details;
  const [paths, modes, phases] = [details.paths ?? [], details.modes ?? [], details.phases ?? []];
  const when = trigger ? `When ${triggerText(trigger)}:` : details.when ?? "";
  const isGuidance = modes.length + phases.length > 0;
  // Nothing that the agent proposes is always on before the user has agreed.
  const onDemand = rule.delivery === "on-demand" || provisional;
  const topic = [rule.tag, category, search?.topic].join(" ");
  const cues = currentCues(details, words).join("\n");
  const named = cues !== "" && when !== "" && !trigger && !provisional;
  return {
    listed: rule,
    delivered: { id: name, uid: rule.uid, text: `${when} ${words}`.trim(), provisional, ...named && { when } },
    fields: onDemand && !isGuidance ? { ...search, id: rule.id, when, text: words, why: why ?? "", topic, cues } : null,
    floor: !onDemand && !isGuidance && paths.length === 0,
    base: store === "project" ? rule.root.dir : null,
    ...{ paths, modes, phases },
  };
}

/** What retrieval delivers to the project at `dir`, and a sentence on each rule that could not be read. */
export function entriesOf({ rules }: Catalog, dir: string): { entries: Entry[]; problems: string[] } {
  const entries = new Map<string, Entry>();
  const problems: string[] = [];
  for (const listed of rules) {
    // One file may have been imported into two stores. The project's copy comes first.
    const entry = orRefusal(() => !entries.has(listed.uid) && reaches(listed, dir) && entryOf(listed));
    if (entry instanceof Refusal) problems.push(`${listed.name} is left out: ${entry.message}`);
    else if (entry) entries.set(listed.uid, entry);
  }
  return { entries: [...entries.values()], problems };
}
