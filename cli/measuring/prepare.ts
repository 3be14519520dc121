import { Refusal } from "../../core/base/errors.ts";
import type { Cap } from "../../core/host/spender.ts";
import { mainRuleFile, targetFiles } from "../../core/host/harness/harness.ts";
import { type Ledger, readLedger } from "../../core/rules/ledger/ledger.ts";
import { History } from "../../core/measure/history.ts";
import type { Conditions } from "../../core/measure/keys.ts";
import { shardOf, subjectsOf } from "../../core/measure/subject.ts";
import { type Foreign, readTargets, selectCases } from "../../core/measure/suite.ts";
import { blindSpot, prepareTrial, type Targets, type Trial } from "../../core/measure/trial.ts";
import { requireTrust } from "../../core/measure/trust.ts";
import { openWorkspace } from "../../core/measure/workspace/open.ts";
import { statOf, userPath } from "../../core/base/store/paths.ts";
import { isPrivateFile } from "../../core/base/store/private.ts";
import type { Root } from "../../core/base/store/root.ts";
import { print, warn, warnDamage } from "../output.ts";
import type { Connection } from "./model.ts";
import { spenderFor, type Spending } from "./session.ts";
import { printForeign } from "./shared.ts";

/** What one invocation of `run` has prepared, whichever way it then measures. */
export interface Pass {
  spending: Omit<Spending, "budget">;
  conditions: Conditions;
  clientModel: string | null;
  ledger: Ledger;
  targets: Targets & { foreign: Foreign[] };
  history: History;
  /** One for each selected case that is not skipped, unchecked ones too. */
  trials: Trial[];
  runnable: Trial[];
  /** The cases that are not run, because they fail `check` or could show nothing. */
  unchecked: { name: string; reason: string }[];
  skipped: { name: string; kind: "unclaimed" | "needs-repository"; reason: string }[];
  sharded: boolean;
  /** Whether to wait for a yes before spending. */
  ask: boolean;
  json: boolean;
  failOnUnmeasured: boolean;
}

export function printLeftOut({ skipped, targets }: Pass): void {
  for (const { name, kind, reason } of skipped) print(`${kind} ${name}: ${reason}`, "dim");
  printForeign(targets.foreign);
}

/** What the flags of `run` choose. */
export interface PassOptions
  extends
    Pick<Conditions, "ablate" | "isolated" | "sandboxNote" | "threshold">,
    Pick<Spending, "jobs" | "quiet" | "program" | "saveEvidence">,
    Pick<Pass, "ask" | "json" | "failOnUnmeasured"> {
  cap: Cap;
  case?: string;
  target: string | undefined;
  strict: boolean;
  shard: [index: number, count: number];
}

/** Everything that can be refused is refused here, before a run is paid for. */
export async function preparePass(
  root: Root,
  connection: Connection,
  options: PassOptions,
  signal: AbortSignal,
): Promise<Pass> {
  const { model, judgeModel, clientModel } = connection;
  const { ablate, isolated, sandboxNote, threshold, shard, jobs, quiet, program, cap, saveEvidence } = options;
  const { cases, failures } = await selectCases(root, options.case, { strict: options.strict, isolated, signal });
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
  if (cases.some(({ workspace }) => workspace)) {
    // A personal file is only in the runs of its own cases.
    const ruleFiles = targets.files.map(({ path }) => path).filter((path) => !isPrivateFile(root, path));
    conditions.workspace = await openWorkspace({ root, client: connection.client, ruleFiles, signal });
    if (conditions.workspace.notice) warn(conditions.workspace.notice);
  }
  const prepared = cases.map((testCase) => ({ ...testCase, trial: prepareTrial(root, testCase, targets, conditions) }));
  const trials = shardOf(subjectsOf(prepared.flatMap(({ trial }) => trial ?? [])), ...shard).flatMap(({ trials }) =>
    trials
  );
  const unchecked = trials.flatMap((trial) => {
    const reason = failures.get(trial.case.name) ?? blindSpot(trial);
    return reason ? [{ name: trial.case.name, reason }] : [];
  });
  const runnable = trials.filter((trial) => !unchecked.some(({ name }) => name === trial.case.name));
  requireTrust(root, runnable, names);
  return {
    spending: { root, spender: spenderFor(connection, cap, signal, quiet), program, jobs, saveEvidence, signal, quiet },
    conditions,
    clientModel,
    ledger,
    targets,
    history,
    trials,
    runnable,
    unchecked,
    skipped: prepared.filter(({ trial }) => !trial)
      .map(({ name }) => ({ name, kind: "unclaimed", reason: "no live rule in the targets cites it" })),
    sharded: shard[1] > 1,
    ask: options.ask,
    json: options.json,
    failOnUnmeasured: options.failOnUnmeasured,
  };
}
