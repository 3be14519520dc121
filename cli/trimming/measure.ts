// The step of `trim` that rests on runs: stored ones, or new ones.
import { join } from "@std/path";
import { checkWritable } from "../../core/base/store/files.ts";
import { count } from "../../core/base/text.ts";
import { listCases } from "../../core/cases/discover.ts";
import { listTasks } from "../../core/cases/task/task.ts";
import { PER_RUN } from "../../core/host/spender.ts";
import { adaptivePlan } from "../../core/measure/adaptive_plan.ts";
import { History } from "../../core/measure/history.ts";
import { BY_RULE } from "../../core/measure/keys.ts";
import { DEFAULT_LIMITS } from "../../core/measure/plan.ts";
import type { Session } from "../../core/measure/session.ts";
import type { FreeStep } from "../../core/measure/trim/free_step.ts";
import type { Price } from "../../core/measure/trim/price.ts";
import { filesToMeasure, stalenessFrom } from "../../core/measure/trim/survey.ts";
import { Trimmer } from "../../core/measure/trim/trimmer.ts";
import type { Invocation } from "../command.ts";
import { capOf, checkModels, clientModelOf, type Connection, HOST_FLAGS, MODEL_FLAGS } from "../measuring/model.ts";
import { type Connected, spend } from "../measuring/session.ts";
import { parseShard } from "../measuring/shared.ts";
import { note } from "../output.ts";
import { priceText } from "./price.ts";

export const MEASURE_FLAGS = {
  "yes": { type: "switch", help: "Spend without asking" },
  "budget": { type: "integer", default: 60, min: 0, help: "The most runs that this call makes, drafts included" },
  "max-usd": {
    type: "number",
    value: "USD",
    min: 0.0001,
    help: `The cap on spending (default: ${PER_RUN.dollars} per run)`,
  },
  "unit": { type: "texts", value: "ID", help: "Work on this unit only" },
  "persist": { type: "switch", help: "Go on to the cap where a verdict looks out of reach" },
  "shard": { type: "text", value: "I/N", help: "Measure only the I-th of N parts, and confirm nothing" },
  ...MODEL_FLAGS,
  ...HOST_FLAGS,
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
    conditions: { ...BY_RULE, model, judgeModel },
    clientModel,
    plan: adaptivePlan(DEFAULT_LIMITS, flags.persist),
    stale: stalenessFrom(root.dir, free.lint.findings),
    shard: flags.shard === undefined ? undefined : parseShard(flags.shard),
  }, signal);
}

/** What the stored runs say. With no `claude` to ask, they are read for the model that was measured last. */
export async function openOnStored(call: Call, free: FreeStep, signal: AbortSignal): Promise<Trimmer> {
  const { root, flags: { model, claude, "judge-model": judgeModel } } = call;
  checkModels(call.flags);
  const today = listCases(root).length + listTasks(root).length > 0 && !call.client
    ? await clientModelOf(claude, root.dir, signal, false)
    : null;
  const measured = model ?? today ?? new History(root).lastModel ?? "";
  return open(call, free, { model: measured, judgeModel, clientModel: today }, signal);
}

function statementOf(price: Price | null, { judgesPerRun }: Trimmer, budget: number): string {
  const judging = judgesPerRun > 0 ? ` and ${count(budget * judgesPerRun, "judge call")}` : "";
  const limit = `This call makes at most ${count(budget, "run")} (--budget)${judging}, the best return first.`;
  return price ? `${priceText(price)}\n${limit}` : limit;
}

interface Measured {
  trimmer: Trimmer;
  /** As it was before any run. */
  price: Price | null;
  /** Null when the user says no. */
  session: Session | null;
}

/** Says the price, and then drafts and runs within the budget. */
export async function measure(call: Call, free: FreeStep, connected: Connected): Promise<Measured> {
  const { root, flags } = call;
  const trimmer = await open(call, free, connected, connected.signal);
  await trimmer.tasks.prepare(connected.workspace);
  const [price, budget] = [trimmer.price(flags.jobs), Math.min(flags.budget, trimmer.mostCalls)];
  if (budget > 0) {
    const chosen = trimmer.survey.units.filter(({ unit }) => flags.unit.length === 0 || flags.unit.includes(unit.id));
    const edited = new Set(flags.apply ? chosen.map(({ unit }) => unit.file.path) : []);
    for (const path of [...edited, root.ledger, join(root.evals, "any")]) checkWritable(path);
  }
  const [{ history }, statement] = [trimmer, statementOf(price, trimmer, budget)];
  const terms = { history, cap: capOf(flags, budget), budget, statement, ask: !flags.yes, byDefault: price?.worth_it };
  const { session = null } = await spend(connected, terms, (session) => trimmer.work(session)) ?? {};
  if (trimmer.nothingMeasured && !session?.outage) note(`stopped: no run could be measured. See ${root.results}/runs.`);
  return { trimmer, price, session };
}
