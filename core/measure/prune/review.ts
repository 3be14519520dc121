import { sumOf } from "@std/collections/sum-of";
import { orRefusal, Refusal } from "../../base/errors.ts";
import { getOrMake, memoized } from "../../base/memo.ts";
import { realPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { listCases } from "../../cases/discover.ts";
import type { Target, WorkspaceMode } from "../../host/client.ts";
import { ruleTokens } from "../../host/rule_tokens.ts";
import { defaultJudgeModel } from "../../host/runner.ts";
import { onDemandPath } from "../../rules/files/on_demand.ts";
import type { Edit, Placed, RuleFile } from "../../rules/files/rule_files.ts";
import type { Ledger } from "../../rules/ledger/ledger.ts";
import type { Ground, Named } from "../../rules/remove/may_go.ts";
import { type Removal, removalEdits } from "../../rules/remove/removal.ts";
import { type Candidate, confirmedSet, coversFor, isRefuted } from "../confirm.ts";
import { earlierDeletions } from "../earlier.ts";
import { History } from "../history.ts";
import { BY_RULE, type Conditions } from "../keys.ts";
import type { Subject } from "../subject.ts";
import { readTargets } from "../suite.ts";
import { summariesOf } from "../summaries.ts";
import { TaskEvidence } from "../tasks/evidence.ts";
import { earlierTasksOn, type Replay, type VerdictOptions, verdictsOf, whyProtected } from "../tasks/verdicts.ts";
import type { Targets } from "../trial.ts";
import { whyUntrusted } from "../trust.ts";
import { findingOnTasks, findMeasured } from "./measured.ts";
import { type Finding, findOrphans } from "./orphans.ts";
import { otherHostsOf, type Results, staleness } from "./proof.ts";

export interface PruneOptions {
  /** Null looks for orphans only. */
  results: Results | null;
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
  /** The ids of their rules. */
  removable: string[];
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

/** A rule with findings, and why it stays. Null for as long as nothing keeps it. */
interface Reviewed {
  placed: Placed;
  finding: Finding;
  reason: string;
  why: string | null;
}

/** Gives the cases of earlier deletions, or why they cannot be run. */
type Replayer = (conditions: Conditions) => Subject[] | string;

function groundOf({ kind }: Finding): Ground {
  return kind === "orphan" ? "orphan" : "measurement";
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
    const untrusted = whyUntrusted(candidate.earlier.flatMap(({ trials }) => trials));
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
  return sumOf(edits, ({ path, before, after }) => unsent.has(path) ? 0 : ruleTokens(before) - ruleTokens(after));
}

/** The rules that runs show inert. One beside which the cases of earlier deletions cannot be run is kept instead. */
function candidatesAmong(rules: readonly Reviewed[], replayed: Replayer): Candidate[] {
  const byConditions = new Map<string, ReturnType<Replayer>>();
  return rules.flatMap((rule) => {
    const { placed, finding: { subjects } } = rule;
    if (!subjects) return [];
    const { conditions } = subjects[0]!.trials[0]!;
    const key = JSON.stringify({ ...conditions, ablate: null, targets: null });
    const earlier = getOrMake(byConditions, key, () => replayed(conditions));
    if (typeof earlier !== "string") return { placed, subjects, earlier };
    rule.why = earlier;
    return [];
  });
}

/** Deletions on tasks are confirmed apart from any `other`, so they wait until that is made. */
function optionsForTasks(
  { model = "" }: TaskEvidence,
  files: readonly RuleFile[],
  { named, spares }: PruneOptions,
  other: Placed | undefined,
  replayed: Replayer,
): VerdictOptions {
  const paths = new Set(files.map(({ path }) => realPath(path)));
  const unless = (wait: string | null) => (placed: Placed): string | null =>
    paths.has(realPath(placed.file.path))
      ? spares({ kind: "inert" }, placed) ?? wait
      : `${placed.file.name} is not among the targets`;
  const earlier = replayed({ ...BY_RULE, model, judgeModel: defaultJudgeModel() });
  if (typeof earlier === "string") return { named, spares: unless(earlier) };
  const wait = other ? `not confirmed without ${other.rule.id}; measure again once that is gone` : null;
  return { named, earlier, spares: unless(wait) };
}

/** What a history says of one model. */
export function resultsOf(history: History, model: string): Results {
  return { history, summaries: summariesOf(history), model, threshold: 1 };
}

/** The rules that the stored runs of the current host let go, on the model that it last measured. */
function removableHere(ledger: Ledger, targets: Targets, named: Named | undefined): string[] {
  const history = new History(ledger.root);
  if (history.lastModel === undefined) return [];
  const results = resultsOf(history, history.lastModel);
  const spares: PruneOptions["spares"] = ({ kind }) => kind === "orphan" ? "it was not measured" : null;
  return reviewHere(ledger, targets, { results, spares, named }).removable;
}

/** Works out which rules of the targets can be deleted, and changes nothing. */
export function reviewRules(ledger: Ledger, targets: Targets, options: PruneOptions): Review {
  const whyNeeded = otherHostsOf(ledger.root.dir, () => removableHere(ledger, targets, options.named));
  const spares: PruneOptions["spares"] = (finding, placed) =>
    options.spares(finding, placed) ?? (finding.kind === "orphan" ? null : whyNeeded(placed));
  return reviewHere(ledger, targets, { ...options, spares });
}

function reviewHere(ledger: Ledger, { own, files }: Targets, options: PruneOptions): Review {
  const [{ root }, { results, named, spares, mode }] = [ledger, options];
  const cases = listCases(root);
  const readOnce = memoized((names: string) => readTargets(root, ledger, JSON.parse(names)));
  const today = (names: string[]): Targets => readOnce(JSON.stringify(names));
  const replayed: Replayer = (conditions) => {
    const subjects = orRefusal(() => earlierDeletions(ledger, cases, today, conditions));
    if (!(subjects instanceof Refusal)) return subjects;
    return `not confirmed: the case of an earlier deletion cannot be replayed: ${subjects.message}`;
  };
  const evidence = results && new TaskEvidence(ledger, results.history, files, { model: results.model, mode });
  const onCases = own.filter(({ rule }) => !evidence?.units.has(rule.id));
  const findings = findOrphans(root, own, cases)
    .concat(results ? findMeasured(onCases, cases, { ...results, readTargets: today }) : []);

  const rules = [...Map.groupBy(findings, (finding) => finding.placed)].flatMap(([placed, group]): Reviewed[] => {
    if (placed === null) return [];
    const finding = group.find(({ kind }) => kind === "inert") ?? group[0]!;
    const why = whyProtected(ledger, placed, groundOf(finding), named) ?? finding.kept ?? spares(finding, placed);
    return [{ placed, finding, reason: group.map(({ detail }) => detail).join(" "), why }];
  });
  const going = (): Reviewed[] => rules.filter(({ why }) => why === null);
  const removalsOf = (some: readonly Reviewed[]): Removal[] =>
    some.map(({ placed, reason, finding }) => (
      { placed, reason, numbers: finding.numbers, ground: groundOf(finding), named }
    ));

  const candidates = candidatesAmong(going(), replayed);
  const orphans = going().filter(({ finding }) => finding.kind === "orphan").map(({ placed }) => placed);
  const waiting = results && unconfirmed(results.history, candidates, orphans);
  for (const rule of going()) rule.why = waiting?.get(rule.placed) ?? null;

  const confirmed = going();
  const inert = confirmed.filter(({ finding }) => finding.kind === "inert");
  const after = (): Target[] =>
    removalEdits(root, removalsOf(confirmed)).map(({ path, after }) => ({ path, text: after }));
  const earlier = evidence?.tasks.size && inert.length > 0 ? earlierTasksOn(evidence, after()) : null;
  for (const rule of inert) rule.why = earlier?.why ?? null;

  const [first] = earlier?.why && earlier.missing.length === 0 ? [] : confirmed;
  const onTasks = evidence?.units.size ? optionsForTasks(evidence, files, options, first?.placed, replayed) : {};
  for (const verdict of evidence ? verdictsOf(evidence, onTasks).byUnit.values() : []) {
    const finding = files.includes(verdict.unit.file) && findingOnTasks(evidence!, verdict);
    if (!finding) continue;
    findings.push(finding);
    rules.push({ placed: finding.placed!, finding, reason: finding.detail, why: finding.kept });
  }

  const removals = removalsOf(going());
  const edits = removalEdits(root, removals);
  return {
    findings,
    candidates,
    onTasks,
    replays: earlier?.missing ?? [],
    removals,
    removable: removals.map(({ placed }) => placed.rule.id),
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
