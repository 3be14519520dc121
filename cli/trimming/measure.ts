// The step of `trim` that rests on runs: stored ones, or new ones.
import { dollars } from "../../core/base/numbers.ts";
import { compareText, count } from "../../core/base/text.ts";
import { listCases } from "../../core/cases/discover.ts";
import { checkModel } from "../../core/host/models.ts";
import { adaptivePlan } from "../../core/measure/adaptive_plan.ts";
import { History } from "../../core/measure/history.ts";
import { latestPath, readSummaries } from "../../core/measure/latest.ts";
import { DEFAULT_LIMITS } from "../../core/measure/plan.ts";
import type { Runner } from "../../core/measure/runner.ts";
import type { FreeStep } from "../../core/trim/free_step.ts";
import { stalenessFrom } from "../../core/trim/stale.ts";
import { filesToMeasure } from "../../core/trim/survey.ts";
import { Trimmer } from "../../core/trim/trimmer.ts";
import { askYes } from "../ask.ts";
import type { Invocation } from "../command.ts";
import { clientModelOf, connect, type Connection, MODEL_FLAGS } from "../measuring/model.ts";
import { spend } from "../measuring/session.ts";
import { note } from "../output.ts";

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

type Call = Invocation<typeof MEASURE_FLAGS>;

function open(
  { root, args, flags }: Call,
  free: FreeStep,
  { model, judgeModel, clientModel }: Omit<Connection, "client">,
  signal: AbortSignal,
): Promise<Trimmer> {
  return Trimmer.open({
    root,
    files: filesToMeasure(root, args),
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
  const newest = [...readSummaries(latestPath(root))?.values() ?? []].sort((a, b) => compareText(a.at, b.at)).at(-1);
  const today = listCases(root).length > 0 && !call.client ? await clientModelOf(claude, root.dir, signal) : null;
  return open(call, free, {
    model: model ?? today ?? new History(root).lastModel ?? "",
    judgeModel,
    clientModel: today ?? newest?.client_model ?? null,
  }, signal);
}

function statement({ waiting, options, mostPerRun }: Trimmer, budget: number, maxUsd: number): string {
  const { judges, seconds } = mostPerRun;
  const judging = judges > 0 ? `, ${count(budget * judges, "judge call")} (if every case has a judge)` : "";
  return `${count(waiting, "unit")} to go, costliest first, on ${options.conditions.model}. This call takes at most ` +
    `${count(budget, "run")}${judging} and ${count(Math.ceil(budget * seconds / 60), "minute")} (if every call lasts ` +
    `until its time limit). It stops at ${dollars(maxUsd)} in all, which the last run can cross.`;
}

/** Drafts and runs within the budget. `runner` is null when the user says no. */
export async function measure(
  call: Call,
  free: FreeStep,
  signal: AbortSignal,
): Promise<{ trimmer: Trimmer; runner: Runner | null }> {
  const { root, flags } = call;
  const { client, ...models } = await connect(call, signal);
  const trimmer = await open(call, free, models, signal);
  const budget = Math.min(flags.budget, trimmer.mostCalls);
  const maxUsd = flags["max-usd"] ?? budget * USD_PER_RUN;
  if (budget > 0 && !(flags.quiet && flags.yes)) note(statement(trimmer, budget, maxUsd));
  if (budget > 0 && !flags.yes && !await askYes("Go on?", "--yes", signal)) return { trimmer, runner: null };
  const { jobs, quiet, claude: program } = flags;
  const { runner } = await spend(
    { root, client, program, jobs, budget, maxUsd, saveEvidence: true, signal, quiet },
    (runner, progress) => trimmer.work(runner, (id, outcome) => progress.step(`${id} ${outcome}`, runner)),
  );
  if (trimmer.nothingMeasured && !runner.outage) note(`stopped: no run could be measured. See ${root.results}/runs.`);
  return { trimmer, runner };
}
