import { Refusal } from "../../base/errors.ts";
import { listCases } from "../../cases/discover.ts";
import { hasGuard } from "../../deliver/guard/guard.ts";
import { estimateTokens } from "../../host/tokens.ts";
import type { Ledger } from "../../rules/ledger/ledger.ts";
import { type Candidate, confirmedSet, coversFor, isRefuted } from "../confirm.ts";
import type { History } from "../history.ts";
import { readTargets } from "../suite.ts";
import type { Subject } from "../subject.ts";
import type { Targets } from "../trial.ts";
import { whyUntrusted } from "../trust.ts";
import type { Edit, Placed } from "../../rules/files/rule_files.ts";
import { type Ground, type Named, requestFor, whyItStays } from "../../rules/remove/may_go.ts";
import { onDemandPath } from "../../rules/files/on_demand.ts";
import { type Removal, removalEdits } from "../../rules/remove/removal.ts";
import type { Root } from "../../base/store/root.ts";
import { earlierDeletions } from "./earlier.ts";
import { type Finding, findOrphans } from "./orphans.ts";
import { findMeasured } from "./measured.ts";
import { type Results, staleness } from "./proof.ts";

export interface PruneOptions {
  /** Null looks for orphans only. */
  results: Omit<Results, "root" | "readTargets"> | null;
  /** Why this caller leaves a rule that could go, or null. */
  spares(finding: Finding, placed: Placed): string | null;
  named?: Named;
}

export interface Review {
  findings: Finding[];
  /** The rules that are decided inert and could go, confirmed or not. */
  candidates: Candidate[];
  removals: Removal[];
  /** Rules with a finding that stay all the same. */
  kept: { rule: string; why: string; finding: Finding }[];
  /** The cases whose verdict is about another model than today's. */
  stale: { case: string; why: string }[];
  edits: Edit[];
  /** An estimate, per request. */
  tokensSaved: number;
}

export function isHandWritten({ rule }: Placed): boolean {
  return rule.origin === "adopted";
}

function groundOf({ kind }: Finding): Ground {
  return kind === "orphan" ? "orphan" : "measurement";
}

function whyKept(ledger: Ledger, finding: Finding, placed: Placed, options: PruneOptions): string | null {
  const why = whyItStays(ledger, { ...requestFor(placed, groundOf(finding)), named: options.named });
  if (why !== null) return why;
  if (hasGuard(placed.rule)) {
    return `its guard would end with it; trimwrit rule guard --clear ${placed.rule.id} lifts that`;
  }
  return finding.kept ?? options.spares(finding, placed);
}

/** Why each candidate that stored runs do not confirm stays. `orphans` are deleted in the same edit. */
function unconfirmed(
  history: History,
  candidates: readonly Candidate[],
  orphans: readonly Placed[],
): Map<Placed, string> {
  const cover = orphans.find((orphan) => candidates.some((candidate) => wasSeeded(orphan, candidate)));
  if (cover) {
    const why =
      `not confirmed without the orphan ${cover.rule.id}; measure again once that is gone, or pass --inert-only`;
    return new Map(candidates.map(({ placed }) => [placed, why]));
  }
  const confirmed = confirmedSet(history, candidates);
  const others = confirmed.length > 0 ? ` along with ${confirmed.map(({ placed }) => placed.rule.id).join(", ")}` : "";
  const whyWaiting = (candidate: Candidate): string => {
    const left = `on the file that deleting it${others} would leave`;
    const covered = coversFor(history, candidate, confirmed);
    if (covered) return `not confirmed: it covers for ${covered.name}, deleted earlier, whose cases fail ${left}`;
    if (isRefuted(history, candidate, confirmed)) return `not confirmed: a case fails, or gives no answer, ${left}`;
    const untrusted = whyUntrusted(candidate.earlier?.flatMap(({ trials }) => trials) ?? []);
    return `not confirmed yet ${left}; ${untrusted ?? "measure again to confirm it"}`;
  };
  return new Map(candidates.filter((one) => !confirmed.includes(one)).map((one) => [one.placed, whyWaiting(one)]));
}

/** Whether the candidate's runs had the file that holds this rule. */
function wasSeeded({ file }: Placed, { subjects }: Candidate): boolean {
  return subjects.flatMap(({ trials }) => trials).some(({ sources, stages }) =>
    sources.some(({ path }) => path === file.path) || stages.with.arrivals.some(({ source }) => source === file.name)
  );
}

/** A deferred rule's file is not sent with each request, so only its trigger line counts. */
function tokensSaved(root: Root, removals: readonly Removal[], edits: readonly Edit[]): number {
  const unsent = new Set(removals.map(({ placed }) => onDemandPath(root, placed.rule.id)));
  return edits.filter(({ path }) => !unsent.has(path))
    .reduce((sum, { before, after }) => sum + estimateTokens(before) - estimateTokens(after), 0);
}

/** Works out which rules of the targets can be deleted, and changes nothing. */
export function reviewRules(ledger: Ledger, { own }: Targets, options: PruneOptions): Review {
  const { root } = ledger;
  const { results } = options;
  const cases = listCases(root);
  const measuredFiles = new Map<string, Targets>();
  const readOnce = (names: string[]): Targets => {
    if (!measuredFiles.has(`${names}`)) measuredFiles.set(`${names}`, readTargets(root, ledger, names));
    return measuredFiles.get(`${names}`)!;
  };
  const findings = findOrphans(root, own, cases)
    .concat(results ? findMeasured(own, cases, { ...results, root, readTargets: readOnce }) : []);

  const rules = [...Map.groupBy(findings, (finding) => finding.placed)].flatMap(([placed, group]) => {
    if (placed === null) return [];
    const finding = group.find(({ kind }) => kind === "inert") ?? group[0]!;
    return [{
      placed,
      finding,
      reason: group.map(({ detail }) => detail).join(" "),
      why: whyKept(ledger, finding, placed, options),
    }];
  });
  const replays = new Map<string, Subject[]>();
  const candidates = rules.flatMap((rule): Candidate[] => {
    const { placed, why, finding: { subjects } } = rule;
    if (why !== null || !subjects) return [];
    const { conditions } = subjects[0]!.trials[0]!;
    const key = JSON.stringify({ ...conditions, ablate: null, targets: null });
    try {
      if (!replays.has(key)) replays.set(key, earlierDeletions(ledger, cases, readOnce, conditions));
      return [{ placed, subjects, earlier: replays.get(key) }];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      rule.why = `not confirmed: the case of an earlier deletion cannot be replayed: ${error.message}`;
      return [];
    }
  });
  const orphans = rules.filter(({ why, finding }) => why === null && finding.kind === "orphan").map(({ placed }) =>
    placed
  );
  const waiting = results ? unconfirmed(results.history, candidates, orphans) : new Map<Placed, string>();
  for (const rule of rules) rule.why ??= waiting.get(rule.placed) ?? null;

  const removals = rules.filter(({ why }) => why === null)
    .map(({ placed, reason, finding }): Removal => ({
      placed,
      reason,
      numbers: finding.numbers,
      ground: groundOf(finding),
      named: options.named,
    }));
  const edits = removalEdits(root, removals);
  return {
    findings,
    candidates,
    removals,
    kept: rules.flatMap(({ placed, why, finding }) => why === null ? [] : [{ rule: placed.rule.id, why, finding }]),
    stale: cases.flatMap(({ name }) => {
      const summary = results?.summaries.get(name);
      const why = summary && staleness(summary, results!.model);
      return why ? [{ case: name, why }] : [];
    }),
    edits,
    tokensSaved: tokensSaved(root, removals, edits),
  };
}
