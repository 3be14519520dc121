// What both ways of `run` share: choosing the cases, paying, and reporting.
import { Refusal } from "../../core/base/errors.ts";
import { statOf, userPath } from "../../core/base/store/paths.ts";
import { isPrivateFile } from "../../core/base/store/private.ts";
import type { Root } from "../../core/base/store/root.ts";
import { count } from "../../core/base/text.ts";
import { checkCases } from "../../core/cases/check.ts";
import { mainRuleFile, targetFiles } from "../../core/host/harness/harness.ts";
import { type PerArm, perArm } from "../../core/measure/counts.ts";
import { History } from "../../core/measure/history.ts";
import { BY_RULE, type Conditions } from "../../core/measure/keys.ts";
import { inArm, type Run } from "../../core/measure/run.ts";
import type { Session } from "../../core/measure/session.ts";
import { type Shard, shardOf, subjectsOf } from "../../core/measure/subject.ts";
import { type Foreign, readTargets, requireCases } from "../../core/measure/suite.ts";
import { prepareTrial, type Targets, type Trial, whyUnmeasurable } from "../../core/measure/trial.ts";
import { requireTrust } from "../../core/measure/trust.ts";
import { type Ledger, readLedger } from "../../core/rules/ledger/ledger.ts";
import type { RunJson } from "../json_measuring.ts";
import { note, print, warn, warnDamage } from "../output.ts";
import { type Connected, spend, type Terms } from "./session.ts";
import { printForeign } from "./shared.ts";

/** What the flags of `run` choose. */
export interface SuiteOptions
  extends Pick<Conditions, keyof typeof BY_RULE>, Omit<Terms, "history" | "budget" | "statement"> {
  case?: string;
  target: string | undefined;
  strict: boolean;
  shard: Shard;
}

/** How `run` reports. */
export type Reporting = Record<"json" | "fail-on-unmeasured", boolean>;

/** What one invocation of `run` has prepared, whichever way it then measures. */
export interface Suite {
  connected: Connected;
  options: SuiteOptions;
  conditions: Conditions;
  ledger: Ledger;
  targets: Targets & { foreign: Foreign[] };
  history: History;
  /** One for each selected case that is not skipped, unchecked ones too. */
  trials: Trial[];
  runnable: Trial[];
  /** The cases that are not run, because they fail `check` or could show nothing. */
  unchecked: { name: string; reason: string }[];
  skipped: { name: string; kind: "unclaimed" | "needs-repository"; reason: string }[];
}

export function printLeftOut({ skipped, targets }: Suite): void {
  for (const { name, kind, reason } of skipped) print(`${kind} ${name}: ${reason}`, "dim");
  printForeign(targets.foreign);
}

/** Everything that can be refused is refused here, before a run is paid for. */
export async function prepareSuite(root: Root, connected: Connected, options: SuiteOptions): Promise<Suite> {
  const { model, judgeModel, workspace, signal } = connected;
  const { ablate, isolated, sandboxNote, threshold, shard } = options;
  const cases = requireCases(root, options.case);
  const { failures } = await checkCases(cases, { strict: options.strict, isolated, signal });
  const ledger = readLedger(root);
  const history = new History(root);
  warnDamage([...ledger.damage, ...history.damage]);
  const names = targetFiles(root.dir, options.target);
  const main = options.target === undefined ? mainRuleFile(root.dir) : undefined;
  const targets = { ...readTargets(root, ledger, names), main };
  if (targets.files.length + targets.own.length === 0 && ablate !== "none") {
    throw new Refusal(`no target file exists: ${names.join(", ")}. Check --target.`);
  }
  for (const name of names) if (!statOf(userPath(root.dir, name))) warn(`the target ${name} does not exist.`);

  const conditions: Conditions = { ablate, model, judgeModel, threshold, isolated, sandboxNote };
  if (cases.some((testCase) => testCase.workspace)) {
    // A personal file is only in the runs of its own cases.
    const ruleFiles = targets.files.map(({ path }) => path).filter((path) => !isPrivateFile(root, path));
    conditions.workspace = { mode: (await workspace.open(ruleFiles)).mode };
  }
  const prepared = cases.map((testCase) => ({ ...testCase, trial: prepareTrial(root, testCase, targets, conditions) }));
  const subjects = subjectsOf(prepared.flatMap(({ trial }) => trial ?? []));
  const trials = shardOf(subjects, shard).flatMap(({ trials }) => trials);
  const unchecked = trials.flatMap((trial) => {
    const failure = failures.find((one) => one.case === trial.case.name);
    const reason = failure ? `${failure.grader}: ${failure.reason}` : whyUnmeasurable(trial);
    return reason ? [{ name: trial.case.name, reason }] : [];
  });
  const runnable = trials.filter((trial) => !unchecked.some(({ name }) => name === trial.case.name));
  requireTrust(root, runnable, names);
  const skipped = prepared.filter(({ trial }) => !trial)
    .map(({ name }) => ({ name, kind: "unclaimed" as const, reason: "no live rule in the targets cites it" }));
  return { connected, options, conditions, ledger, targets, history, trials, runnable, unchecked, skipped };
}

/** As `spend`, for the runs of a suite. */
export async function spendOn<T>(
  { connected, options, history }: Suite,
  budget: number,
  judgeCalls: number,
  work: (session: Session) => Promise<T>,
): Promise<{ session: Session; result: T } | null> {
  const judging = judgeCalls > 0 ? `, and ${count(judgeCalls, "judge call")} outside any --budget` : "";
  const statement = `at most ${count(budget, "run")}${judging}`;
  const spent = await spend(connected, { ...options, history, budget, statement }, work);
  if (!spent) note("Nothing was spent.");
  return spent;
}

/** The `arms` of `run --json`. */
export function armsJson(runs: readonly Run[]): PerArm<RunJson[]> {
  return perArm((arm) =>
    inArm(runs, arm).map((run) => ({
      passed: run.passed,
      score: run.score,
      error: run.failure?.reason ?? null,
      unmeasured: run.failure !== null,
      grades: run.grades,
      model: run.trial.conditions.model,
      model_usage: run.modelUsage,
      judge_model: run.judgeModel ?? null,
      judge_model_usage: run.judgeUsage,
      seeded_sha256: run.trial.stages[arm].hash,
      cost_usd: run.costUsd,
    }))
  );
}
