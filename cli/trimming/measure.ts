// The step of `trim` that rests on runs: stored ones, or new ones.
import { join } from "@std/path";
import { count } from "../../core/base/text.ts";
import { listCases } from "../../core/cases/discover.ts";
import { Cap } from "../../core/host/spender.ts";
import { adaptivePlan } from "../../core/measure/adaptive_plan.ts";
import { History } from "../../core/measure/history.ts";
import { DEFAULT_LIMITS } from "../../core/measure/plan.ts";
import type { Runner } from "../../core/measure/runner.ts";
import { checkWritable } from "../../core/base/store/files.ts";
import type { FreeStep } from "../../core/measure/trim/free_step.ts";
import { filesToMeasure, stalenessFrom } from "../../core/measure/trim/survey.ts";
import { Trimmer } from "../../core/measure/trim/trimmer.ts";
import type { Invocation } from "../command.ts";
import { clientModelOf, connect, type Connection, MODEL_FLAGS } from "../measuring/model.ts";
import { agree, spend, spenderFor } from "../measuring/session.ts";
import { note } from "../output.ts";
import { checkModel } from "../../core/host/runner.ts";

/** What the default cap on dollars allows for each run of the budget. */
const USD_PER_RUN = 0.25;

export const MEASURE_FLAGS = {
  "yes": { type: "switch", help: "Spend without asking" },
  "budget": { type: "integer", default: 60, min: 0, help: "The most runs that this call makes, drafts included" },
  "max-usd": {
    type: "number",
    value: "USD",
    min: 0.0001,
    help: `The cap on spending (default: ${USD_PER_RUN} per run)`,
  },
  "unit": { type: "texts", value: "ID", help: "Work on this unit only" },
  "persist": { type: "switch", help: "Go on to the cap where a verdict looks out of reach" },
  ...MODEL_FLAGS,
} as const;

type Call = Invocation<typeof MEASURE_FLAGS> & { flags: { apply: boolean } };

function open(
  { root, args, flags }: Call,
  free: FreeStep,
  { model, judgeModel, clientModel }: Omit<Connection, "client">,
  signal: AbortSignal,
): Promise<Trimmer> {
  return Trimmer.open({
    root,
    files: filesToMeasure(root, args),
    typed: args,
    only: flags.unit,
    conditions: { ablate: "rule", model, judgeModel, threshold: 1, isolated: true, sandboxNote: false },
    clientModel,
    plan: adaptivePlan(DEFAULT_LIMITS, flags.persist),
    stale: stalenessFrom(root.dir, free.lint.findings),
  }, signal);
}

/** What the stored runs say. With no `claude` to ask, they are read for the model that was measured last. */
export async function readStored(call: Call, free: FreeStep, signal: AbortSignal): Promise<Trimmer> {
  const { root, flags: { model, claude, "judge-model": judgeModel } } = call;
  if (model !== undefined) checkModel(model, "--model");
  checkModel(judgeModel, "--judge-model");
  const today = listCases(root).length > 0 && !call.client
    ? await clientModelOf(claude, root.dir, signal, false)
    : null;
  return open(call, free, {
    model: model ?? today ?? new History(root).lastModel ?? "",
    judgeModel,
    clientModel: today,
  }, signal);
}

function statement({ waiting, mostPerRun }: Trimmer, budget: number): string {
  const { judges, seconds } = mostPerRun;
  const judging = judges > 0 ? `, ${count(budget * judges, "judge call")} (if every case has a judge)` : "";
  return `${count(waiting, "unit")} to go, costliest first. This call takes at most ` +
    `${count(budget, "run")}${judging} and ${count(Math.ceil(budget * seconds / 60), "minute")} (if every call lasts ` +
    `until its time limit).`;
}

/** Drafts and runs within the budget. `runner` is null when the user says no. */
export async function measure(
  call: Call,
  free: FreeStep,
  signal: AbortSignal,
): Promise<{ trimmer: Trimmer; runner: Runner | null }> {
  const { root, flags } = call;
  const connection = await connect(call, signal);
  const trimmer = await open(call, free, connection, signal);
  const budget = Math.min(flags.budget, trimmer.mostCalls);
  const { jobs, quiet, claude: program } = flags;
  const spender = spenderFor(connection, new Cap(flags["max-usd"] ?? budget * USD_PER_RUN), signal, quiet);
  const spending = { root, spender, program, jobs, budget, saveEvidence: true, signal, quiet };
  if (budget > 0) {
    const chosen = trimmer.survey.units.filter(({ unit }) => flags.unit.length === 0 || flags.unit.includes(unit.id));
    const edited = new Set(flags.apply ? chosen.map(({ unit }) => unit.file.path) : []);
    for (const path of [...edited, root.ledger, join(root.evals, "any")]) checkWritable(path);
  }
  if (!await agree(spending, statement(trimmer, budget), !flags.yes)) return { trimmer, runner: null };
  const { runner } = await spend(
    spending,
    (runner, progress) => trimmer.work(runner, (id, outcome) => progress.step(`${id} ${outcome}`, runner)),
  );
  if (trimmer.nothingMeasured && !runner.outage) note(`stopped: no run could be measured. See ${root.results}/runs.`);
  return { trimmer, runner };
}
