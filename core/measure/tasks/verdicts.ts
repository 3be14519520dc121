// What the runs of tasks decide of each unit, and which units may go. Every command reads it from here.
import { percentUp } from "../../base/numbers.ts";
import type { Root } from "../../base/store/root.ts";
import { toolUsesIn } from "../../cases/draft/tool_use.ts";
import { costsMoreToFind } from "../../cases/task/judge.ts";
import { probesOf } from "../../cases/task/language.ts";
import type { Check, Task } from "../../cases/task/task.ts";
import type { Target } from "../../host/client.ts";
import type { Placed } from "../../rules/files/rule_files.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import { hasGuard } from "../../rules/ledger/rule.ts";
import { type Ground, type Named, requestFor, whyItStays } from "../../rules/remove/may_go.ts";
import { isReadable } from "../../rules/remove/readable.ts";
import { placeUnit, type Unit } from "../../rules/units/units.ts";
import { type Candidate, confirmedSet, needsConfirming } from "../confirm.ts";
import { failuresIn, type Rate } from "../counts.ts";
import type { History } from "../history.ts";
import { isReliable } from "../plan.ts";
import { failureBound } from "../posterior.ts";
import { REFUTING_FAILURES } from "../shared/confirmation.ts";
import { type RuleVerdict, schedule } from "../shared/schedule.ts";
import { rateOf, type SharedState } from "../shared/state.ts";
import type { Subject } from "../subject.ts";
import { TaskEvidence } from "./evidence.ts";
import { outcomeKey } from "./task_files.ts";

export interface UnitVerdict extends RuleVerdict {
  unit: Unit;
  /** What a reader should know of it. */
  why: string | null;
  /** Set when its runs lacked the tools to break it, so that they show nothing. */
  lackedTools?: true;
  /** Why an inert unit is not deleted. Null when it may be, and for any other. */
  kept: string | null;
}

export interface VerdictOptions {
  named?: Named;
  /** Why this caller leaves a unit that could go, or null. */
  spares?(placed: Placed): string | null;
  /** The cases of the rules that were deleted before. */
  earlier?: Subject[];
}

export interface Verdicts {
  byUnit: Map<string, UnitVerdict>;
  /** The state whose inert rules are exactly those that may go. */
  confirming: SharedState;
  /** What every task has confirmed, and the cases of earlier deletions have yet to. */
  awaitingCases: Candidate[];
}

/** A run that is missing. */
export interface Replay {
  task: Task;
  changed: readonly Target[];
}

const MOST_REPLAYS = 5;

const NO_REPOSITORY = "its tasks run in a copy of the repository, and its file is in no git repository";

/** Words of what a command gives back. It leans toward finding one, which only keeps a rule. */
const ABOUT_OUTPUT =
  /\b(?:fail|pass|error|warn|output|result|succe|green|red\b|exit|report|print|logs?\b|until|broke|break|clean|verif|check|fix|retr|flak|conflict|if\b|when|unless|after)/i;

/** A rule about how to edit may wait for a command's result too: "If a test fails, mend the code and not the test". */
const RESULT = /\b(?:fail|pass(?:es|ing)?\b|green|red\b|break|broke|complain|warn|report|flak|error)/i;
const TOOL = /\b(?:tests?|suite|build|lint\w*|CI|compil\w+|type.?check\w*|commands?|scripts?|hooks?|install)\b/i;

function whyToolsWereLacking(evidence: TaskEvidence, unit: Unit): string | null {
  const checks = evidence.checksOf(unit.id);
  const uses = toolUsesIn(unit.text, unit.headings);
  if (!checks.some(({ task }) => task.workspace)) {
    return uses.length > 0 ? "it is about using tools, and its tasks have none" : null;
  }
  if (evidence.mode === "sandboxed") return null;
  const sources = checks.flatMap(({ check }) => probesOf(check).map((probe) => probe.in));
  const isOnCommands = uses.includes("commands") || sources.includes("commands");
  const waitsForResult = RESULT.test(unit.text) && TOOL.test(unit.text);
  return sources.includes("commits") || waitsForResult ||
      (isOnCommands && (ABOUT_OUTPUT.test(unit.text) || !isReadable(unit)))
    ? "it is about what follows from a command, and with no sandbox no command was run"
    : null;
}

/**
 * Whether, in any of its tasks, the search for a fact takes more tokens than its line. Only a run with the line shows
 * what the job itself needs read, so the tasks that have one speak for the others.
 */
function isDearToFind(evidence: TaskEvidence, { id, tokens }: Unit): boolean {
  const all = evidence.checksOf(id).filter(({ check }) => check.fact).map(({ task, check }) => {
    const key = outcomeKey(task, check, false);
    const searches = (isOut: boolean): number[] =>
      evidence.runs.flatMap(({ purpose, removed, line }) =>
        purpose !== "control" && removed.includes(id) === isOut ? line.task.searches?.[key] ?? [] : []
      );
    return { withLine: searches(false), without: searches(true) };
  });
  const paired = all.filter(({ withLine, without }) => withLine.length > 0 && without.length > 0);
  return (paired.length > 0 ? paired : all).some(({ withLine, without }) => costsMoreToFind(withLine, without, tokens));
}

/** What the runs without an inert rule leave open. */
export function notRuledOut(without: Rate): string {
  return `a failure rate of up to ${percentUp(failureBound(without))} without it is not ruled out`;
}

function explain({ id, status, verdict, missing, neededFor, without }: RuleVerdict): string | null {
  if (status === "open") return missing > 0 ? `it needs ${missing} more passes without it` : "it needs more runs";
  if (status === "no-occasion") return "its tasks gave too few occasions for it, or did not load its file";
  if (status === "cannot-fail") return "its checks pass even with the rule inverted, so they prove nothing: edit them";
  if (status === "put-back") {
    const check = neededFor === id ? "its check" : `the check of ${neededFor}`;
    return `${check} fails once it is gone with the other inert rules`;
  }
  if (verdict === "inert") return notRuledOut(without);
  if (verdict === "keep") return null;
  if (verdict === "harmful") return "its tasks do worse with it";
  return status === "broken-with" || verdict === "inert-fail"
    ? "its checks fail with it too"
    : "it stays, since it is broken too often without it";
}

function verdictOf(evidence: TaskEvidence, found: RuleVerdict): UnitVerdict {
  const unit = evidence.units.get(found.id)!;
  const plain = { ...found, unit, why: explain(found), kept: null };
  if (evidence.uncopied.has(unit.id) && found.verdict !== "keep") {
    return { ...plain, verdict: "undecided", why: NO_REPOSITORY, lackedTools: true };
  }
  if (found.verdict !== "inert") return plain;
  const lacking = whyToolsWereLacking(evidence, unit);
  if (lacking) return { ...plain, verdict: "undecided", why: lacking, lackedTools: true };
  const [twin] = evidence.runs.flatMap(({ seen, line }) => unit.id in seen ? line.task.twins?.[unit.id] ?? [] : []);
  if (twin) {
    const why = `the runs without it could still read its words, in ${evidence.placeOfTwin(unit.id, twin)}`;
    return { ...plain, verdict: "undecided", why };
  }
  const why = "the model finds it in the code, which takes more tokens than the line";
  return isDearToFind(evidence, unit) ? { ...plain, verdict: "keep", why } : plain;
}

/** Why the rule stays whatever its runs show, or null. */
export function whyProtected(ledger: Ledger, placed: Placed, ground: Ground, named?: Named): string | null {
  const { rule } = placed;
  return whyItStays(ledger, { ...requestFor(placed, ground), named }) ??
    (hasGuard(rule) ? `its guard would end with it; trimwrit rule guard --clear ${rule.id} lifts that` : null);
}

function whyKept({ ledger, faults: [fault] }: TaskEvidence, unit: Unit, options: VerdictOptions): string | null {
  const { rule } = unit;
  if (fault) return `not confirmed: a task cannot be read: ${fault}`;
  if (!rule) return "it is not in the ledger; trimwrit trim adds it";
  const placed = placeUnit({ ...unit, rule });
  return whyProtected(ledger, placed, "measurement", options.named) ?? options.spares?.(placed) ?? null;
}

/** A unit that stays for any reason is left out of the confirmation, which is then of exactly the files that are left. */
export function verdictsOf(evidence: TaskEvidence, options: VerdictOptions = {}): Verdicts {
  const { history } = evidence;
  const byUnit = new Map<string, UnitVerdict>();
  const out = new Set<string>();
  while (true) {
    const confirming = evidence.state(({ id }) => !out.has(id));
    const { verdicts, confirmed } = schedule(confirming);
    for (const found of verdicts) {
      const verdict = verdictOf(evidence, found);
      byUnit.set(found.id, verdict);
      if (verdict.verdict === "inert") verdict.kept = whyKept(evidence, verdict.unit, options);
      if (found.verdict === "inert" && (verdict.kept || verdict.verdict !== "inert")) out.add(found.id);
    }
    if (verdicts.some(({ id }) => out.has(id))) continue;

    const candidates = confirmed.map((id): Candidate => {
      const unit = evidence.units.get(id)!;
      return { placed: placeUnit({ ...unit, rule: unit.rule! }), subjects: [], earlier: options.earlier ?? [] };
    });
    const isWaiting = needsConfirming(history, candidates);
    const passing = isWaiting ? [] : confirmedSet(history, candidates);
    const covering = isWaiting ? [] : candidates.filter((one) => !passing.includes(one));
    for (const { placed: { rule: { id } } } of covering) {
      byUnit.get(id)!.kept =
        "not confirmed: it covers for a rule that was deleted earlier, whose cases fail without it";
      out.add(id);
    }
    if (covering.length > 0) continue;
    for (const verdict of byUnit.values()) {
      if (verdict.verdict !== "inert" || passing.some(({ placed }) => placed.rule.id === verdict.id)) continue;
      verdict.kept ??= "not confirmed yet on the files that would be left; trimwrit trim confirms it";
    }
    return { byUnit, confirming, awaitingCases: isWaiting ? candidates : [] };
  }
}

function outcomeOn(evidence: TaskEvidence, { task, changed }: Replay, check: Check): "holds" | "fails" | "open" {
  const seen = evidence.recordsOn(task, changed).map(({ outcomes }) => outcomes[outcomeKey(task, check, false)]);
  if (isReliable(rateOf(seen))) return "holds";
  const failures = failuresIn(rateOf(seen));
  if (failures < REFUTING_FAILURES && seen.length < MOST_REPLAYS) return "open";
  return failures === 0 && seen.includes("no occasion") ? "holds" : "fails";
}

/**
 * A rule that goes on its cases may have been covering for one that was deleted on tasks. Gives why these files may not
 * be left, or null, and the runs that would tell. A check that fails today too is no objection.
 */
export function earlierTasksOn(
  evidence: TaskEvidence,
  changed: readonly Target[],
): { why: string | null; missing: Replay[] } {
  const missing = new Map<Task, Replay>();
  for (const task of evidence.tasks.values()) {
    if (evidence.files.textKey(task, changed) === evidence.files.textKey(task, [])) continue;
    for (const check of task.checks.filter(({ rule }) => !evidence.units.has(rule))) {
      const after = outcomeOn(evidence, { task, changed }, check);
      const today = after === "fails" && outcomeOn(evidence, { task, changed: [] }, check);
      if (today === "holds") {
        const why = `not confirmed: the check of ${check.rule}, deleted earlier, fails on the files that would be left`;
        return { why, missing: [] };
      }
      if (after === "open" || today === "open") missing.set(task, { task, changed: today ? [] : changed });
    }
  }
  const why = "not confirmed yet on the tasks of earlier deletions; trimwrit trim runs them";
  return { why: missing.size > 0 ? why : null, missing: [...missing.values()] };
}

/** A verdict, with the time and the model of its unit's last run. */
export type DatedVerdict = UnitVerdict & { time: number | null; model: string | null };

/** For a command that only shows them: the verdicts of the units that have runs, by id. */
export function storedVerdicts(root: Root, history: History): Map<string, DatedVerdict> {
  if (history.taskLines.length === 0) return new Map();
  const evidence = new TaskEvidence(readLedger(root), history);
  const { runs, model = null } = evidence;
  return new Map([...verdictsOf(evidence).byUnit].flatMap(([id, verdict]): [string, DatedVerdict][] => {
    const last = runs.findLast(({ seen }) => id in seen);
    return last ? [[id, { ...verdict, time: last.line.time, model }]] : [];
  }));
}
