// Decides what each admitted candidate is: a new rule, or more words about one that exists.
import { shortHash } from "../../base/hash.ts";
import { type Project, projectOf } from "../../base/git/project.ts";
import { isActive, type Rule } from "../../rules/ledger/rule.ts";
import { localStamp } from "../../base/time.ts";
import { type Root, rootAt } from "../../base/store/root.ts";
import type { Evidence } from "../evidence.ts";
import type { Proposal } from "../propose.ts";
import { decideScope } from "../scope.ts";
import { type Gist, gistOf, relate } from "../similar.ts";
import type { Admitted, Said } from "./admit.ts";
import { type ListedRule, reaches, readCatalog } from "../../rules/catalog.ts";
import { cueDetails } from "../../rules/cues.ts";
import { currentText } from "../../rules/listing.ts";

/** `repeat`: more words for a rule that was not in force when they were said. `known`: nothing in it is new. */
export type Outcome = "accepted" | "violation" | "conflict" | "repeat" | "known";

interface Decision {
  outcome: Outcome;
  /** A rule that is new in this batch has no name yet. */
  about: Target;
  /** Why an accepted rule is narrower than was claimed, or is not live. */
  notes: string[];
}

interface Target extends Pick<Rule, "uid" | "status" | "scope" | "origin"> {
  name: string | null;
  /** When it came into force. */
  since: string;
  text: string;
  gist: Gist;
}

/** The project in which it was said most. */
function homeOf(said: readonly Said[]): Project {
  const groups = [...Map.groupBy(said, ({ project }) => project.id).values()];
  return groups.sort((a, b) => b.length - a.length)[0]![0]!.project;
}

/** An adopted rule stood in its file for an unknown time before the ledger met it. */
function wasBroken(target: Target, { at }: Said): boolean {
  return isActive(target) && (target.origin === "adopted" || !(Date.parse(at) < Date.parse(target.since)));
}

/** Collects what to write. Use it under the private root's lock. */
export class Batch {
  readonly proposals: Proposal[] = [];
  readonly evidence: Evidence[] = [];
  readonly #stored = new Map<string, Target[]>();
  readonly #added: { project: string; target: Target }[] = [];
  readonly #recorded: Map<string, Evidence[]>;

  constructor(readonly root: Root, readonly projectNames: readonly string[], recorded: readonly Evidence[]) {
    this.#recorded = Map.groupBy(recorded, ({ rule }) => rule);
  }

  decide(admitted: Admitted): Decision {
    const home = homeOf(admitted.said);
    const gist = gistOf(admitted.candidate.rule);
    const targets = this.#targets(home);
    const same = targets.filter((each) => each.text === admitted.candidate.rule || relate(gist, each.gist) === "same");
    const live = same.find(isActive);
    const opposite = !live && targets.find((each) => isActive(each) && relate(gist, each.gist) === "opposite");
    const about = live || opposite || same[0];
    if (!about) return this.#accept(admitted, home, gist);
    const relations = admitted.said.flatMap((said) =>
      this.#record(about, said, opposite ? "conflict" : wasBroken(about, said) ? "violation" : "origin")
    );
    const outcome = relations.find((relation) => relation !== "origin") ?? (relations[0] ? "repeat" : "known");
    return { outcome, about, notes: [] };
  }

  #targets({ id, dir }: Project): Target[] {
    const stored = this.#stored.get(id) ??
      knownRules(dir, this.root).map((rule) => ({ ...rule, gist: gistOf(rule.text) }));
    this.#stored.set(id, stored);
    const added = this.#added.filter(({ project, target }) => project === id || target.scope === "global");
    return [...stored, ...added.map(({ target }) => target)];
  }

  #accept({ candidate, said, checked }: Admitted, home: Project, gist: Gist): Decision {
    const { rule: text, tag, why, category, enforceable, cues } = candidate;
    const { scope, veto } = decideScope({
      text,
      claimed: candidate.scope,
      projects: new Set(said.map(({ project }) => project.id)).size,
      sessions: new Set(said.map(({ session }) => session)).size,
      names: [...said.map(({ project }) => project.name), ...this.projectNames],
    });
    const uid = shortHash(JSON.stringify(["mined", home.id, text]));
    const status = scope === "project" && checked.spec ? "live" : "proposed";
    const own = { uid, text, scope, status, origin: "mined", at: localStamp() } as const;
    this.proposals.push({
      ...own,
      tag,
      cases: checked.spec ? [checked.spec] : [],
      corrections: said.map(({ quote, session, at }) => ({ text: quote, session, at })),
      details: {
        project: home.id,
        project_name: home.name,
        why: why || null,
        category: category || null,
        enforceable,
        ...cueDetails(cues, text),
      },
    });
    const target = { ...own, name: null, since: own.at, gist };
    this.#added.push({ project: home.id, target });
    for (const each of said) this.#record(target, each, "origin");
    const notes = [veto && `it names ${veto}, so it is kept to its project`, checked.fault];
    return { outcome: "accepted", about: target, notes: notes.filter((note) => note !== null) };
  }

  /** A message counts once for a rule, however it is quoted. Gives the relation if it is new. */
  #record({ uid: rule }: Target, said: Said, relation: Evidence["relation"]): Evidence["relation"][] {
    const { quote, at, session, uuid } = said;
    const rows = this.#recorded.get(rule) ?? [];
    const isSame = (row: Evidence): boolean =>
      (uuid !== "" && row.uuid === uuid) ||
      (session.startsWith(row.session) && (row.at === at || (row.uuid === "" && row.quote === quote)));
    if (rows.some(isSame)) return [];
    const uid = shortHash(JSON.stringify([rule, relation, uuid || [session, at]]));
    const row = { uid, rule, relation, quote, at, session, uuid, project: said.project.id };
    rows.push(row);
    this.#recorded.set(rule, rows);
    this.evidence.push(row);
    return [relation];
  }
}

/** The rules of every store that reach the project at `dir`, whatever their status. `root` may be that project's. */
export function knownRules(dir: string, root: Root): (ListedRule & { text: string })[] {
  const project = projectOf(dir);
  const roots = [rootAt(project.dir), ...projectOf(root.dir).id === project.id ? [root] : []];
  const listed = new Map(roots.flatMap((each) => readCatalog(each).rules).map((each) => [each.uid, each]));
  return [...listed.values()].filter((each) => reaches(each, dir)).flatMap((each) => {
    const text = each.text ?? currentText(each);
    return text === null ? [] : [{ ...each, text }];
  });
}
