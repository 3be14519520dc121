import { Refusal } from "../../base/errors.ts";
import { realPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { listCases } from "../../cases/discover.ts";
import type { Target, WorkspaceMode } from "../../host/client.ts";
import { ruleTokens } from "../../host/rule_tokens.ts";
import { defaultJudgeModel } from "../../host/runner.ts";
import { onDemandPath } from "../../rules/files/on_demand.ts";
import type { Edit, Placed } from "../../rules/files/rule_files.ts";
import type { Ledger } from "../../rules/ledger/ledger.ts";
import { hasGuard } from "../../rules/ledger/rule.ts";
import { type Ground, type Named, requestFor, whyItStays } from "../../rules/remove/may_go.ts";
import { type Removal, removalEdits } from "../../rules/remove/removal.ts";
import { placeUnit, type Unit } from "../../rules/units/units.ts";
import { type Candidate, confirmedSet, coversFor, isRefuted } from "../confirm.ts";
import { earlierDeletions } from "../earlier.ts";
import { History } from "../history.ts";
import type { Conditions } from "../keys.ts";
import type { Subject } from "../subject.ts";
import { readTargets } from "../suite.ts";
import { summariesOf } from "../summaries.ts";
import { TaskEvidence } from "../tasks/evidence.ts";
import { earlierTasksOn, type Replay, type VerdictOptions, verdictsOf } from "../tasks/verdicts.ts";
import type { Targets } from "../trial.ts";
import { whyUntrusted } from "../trust.ts";
import { findMeasured } from "./measured.ts";
import { findingOn } from "./on_tasks.ts";
import { type Finding, findOrphans } from "./orphans.ts";
import { otherHostsOf } from "./other_hosts.ts";
import { type Results, staleness } from "./proof.ts";

export interface PruneOptions {
  /** Null looks for orphans only. */
  results: Omit<Results, "root" | "readTargets"> | null;
  /** Why this caller leaves a rule that could go, or null. */
  spares(finding: Pick<Finding, "kind">, placed: Placed): string | null;
  named?: Named;
  /** Of the runs of tasks that count. Without it, that of the newest. */
  mode?: WorkspaceMode;
}

export interface Review {
  findings: Finding[];
  /** The rules that are decided inert and could go, confirmed or not. */
  candidates: Candidate[];
  /** How the verdicts of tasks were read. */
  onTasks: VerdictOptions;
  /** The runs of earlier deletions' tasks that deletions on cases wait for. */
  replays: Replay[];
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
    .reduce((sum, { before, after }) => sum + ruleTokens(before) - ruleTokens(after), 0);
}

/** Deletions on tasks are confirmed apart from the `others`, so they wait until those are made. */
function readingOfTasks(
  evidence: TaskEvidence,
  { files }: Targets,
  { named, spares }: PruneOptions,
  others: readonly Placed[],
  replay: (conditions: Conditions) => Subject[],
): VerdictOptions {
  if (evidence.units.size === 0) return {};
  const paths = new Set(files.map(({ path }) => realPath(path)));
  const judgeModel = defaultJudgeModel();
  let [earlier, waits] = [[] as Subject[], null as string | null];
  if (others.length > 0) waits = `not confirmed without ${others[0]!.rule.id}; measure again once that is gone`;
  try {
    const model = evidence.model ?? "";
    earlier = replay({ ablate: "rule", model, judgeModel, threshold: 1, isolated: true, sandboxNote: false });
  } catch (error) {
    waits = whyNoReplay(error);
  }
  const whySpared = (unit: Unit): string | null =>
    paths.has(realPath(unit.file.path))
      ? spares({ kind: "inert" }, placeUnit({ ...unit, rule: unit.rule! })) ?? waits
      : `${unit.file.name} is not among the targets`;
  return { named, earlier, spares: whySpared };
}

function whyNoReplay(error: unknown): string {
  if (!(error instanceof Refusal)) throw error;
  return `not confirmed: the case of an earlier deletion cannot be replayed: ${error.message}`;
}

/** What a history says of one model. */
export function resultsOf(history: History, model: string): PruneOptions["results"] {
  return { history, summaries: summariesOf(history), model, threshold: 1 };
}

/** The rules that the stored runs of the current host let go, on the model that it last measured. */
function removableHere(ledger: Ledger, targets: Targets, named: Named | undefined): string[] {
  const history = new History(ledger.root);
  if (history.lastModel === undefined) return [];
  const results = resultsOf(history, history.lastModel);
  const spares: PruneOptions["spares"] = ({ kind }) => kind === "orphan" ? "it was not measured" : null;
  return reviewHere(ledger, targets, { results, spares, named }).removals.map(({ placed }) => placed.rule.id);
}

/** Works out which rules of the targets can be deleted, and changes nothing. */
export function reviewRules(ledger: Ledger, targets: Targets, options: PruneOptions): Review {
  const whyNeeded = otherHostsOf(ledger.root.dir, () => removableHere(ledger, targets, options.named));
  const spares: PruneOptions["spares"] = (finding, placed) =>
    options.spares(finding, placed) ?? (finding.kind === "orphan" ? null : whyNeeded(placed));
  return reviewHere(ledger, targets, { ...options, spares });
}

function reviewHere(ledger: Ledger, targets: Targets, options: PruneOptions): Review {
  const [{ root }, { own, files }] = [ledger, targets];
  const { results } = options;
  const cases = listCases(root);
  const measuredFiles = new Map<string, Targets>();
  const readOnce = (names: string[]): Targets => {
    if (!measuredFiles.has(`${names}`)) measuredFiles.set(`${names}`, readTargets(root, ledger, names));
    return measuredFiles.get(`${names}`)!;
  };
  const evidence = results && new TaskEvidence(ledger, results.history, files, { model: results.model, ...options });
  const onCases = own.filter(({ rule }) => !evidence?.units.has(rule.id));
  const findings = findOrphans(root, own, cases)
    .concat(results ? findMeasured(onCases, cases, { ...results, root, readTargets: readOnce }) : []);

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
      rule.why = whyNoReplay(error);
      return [];
    }
  });
  const orphans = rules.filter(({ why, finding }) => why === null && finding.kind === "orphan").map(({ placed }) =>
    placed
  );
  const waiting = results ? unconfirmed(results.history, candidates, orphans) : new Map<Placed, string>();
  for (const rule of rules) rule.why ??= waiting.get(rule.placed) ?? null;

  const removalsOf = (going: typeof rules): Removal[] =>
    going.map(({ placed, reason, finding }) => (
      { placed, reason, numbers: finding.numbers, ground: groundOf(finding), named: options.named }
    ));
  const going = rules.filter(({ why }) => why === null);
  const inert = going.filter(({ finding }) => finding.kind === "inert");
  const after = (): Target[] => removalEdits(root, removalsOf(going)).map(({ path, after }) => ({ path, text: after }));
  const earlier = evidence?.tasks.size && inert.length > 0 ? earlierTasksOn(evidence, after()) : null;
  for (const rule of inert) rule.why = earlier?.why ?? null;

  const others = (earlier?.why && earlier.missing.length === 0 ? [] : going).map(({ placed }) => placed);
  const replay = (conditions: Conditions): Subject[] => earlierDeletions(ledger, cases, readOnce, conditions);
  const onTasks = evidence ? readingOfTasks(evidence, targets, options, others, replay) : {};
  for (const verdict of evidence ? verdictsOf(evidence, onTasks).byUnit.values() : []) {
    const finding = files.includes(verdict.unit.file) && findingOn(evidence!, verdict);
    if (!finding) continue;
    findings.push(finding);
    rules.push({ placed: finding.placed!, finding, reason: finding.detail, why: finding.kept });
  }

  const removals = removalsOf(rules.filter(({ why }) => why === null));
  const edits = removalEdits(root, removals);
  return {
    findings,
    candidates,
    onTasks,
    replays: earlier?.missing ?? [],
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
