import { dollars } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import { readLedger } from "../../core/ledger/ledger.ts";
import { adaptivePlan } from "../../core/measure/adaptive_plan.ts";
import { DEFAULT_LIMITS } from "../../core/measure/plan.ts";
import { removeRules } from "../../core/rules/removal.ts";
import { filesToMeasure, filesToTrim, survey } from "../../core/trim/survey.ts";
import { Trimmer } from "../../core/trim/trimmer.ts";
import { askYes } from "../ask.ts";
import { defineCommand, EXIT, type Invocation, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { resumeRemovals } from "../measuring/deletions.ts";
import { connect, MODEL_FLAGS } from "../measuring/model.ts";
import { spend } from "../measuring/session.ts";
import { note, printJson, warnDamage } from "../output.ts";
import { printOutcome, printOutcomeJson, printTotals, printUnits, unitJson } from "../trimming/report.ts";

/** What the default cap on dollars allows for each run of the budget. */
const USD_PER_RUN = 0.25;

const FLAGS = {
  "list": { type: "switch", help: "Show the units and their state, with no model call" },
  "yes": { type: "switch", help: "Spend without asking" },
  "apply": { type: "switch", help: "Delete the units that are inert and confirmed" },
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
  "json": JSON_FLAG,
} as const;

type TrimInvocation = Invocation<typeof FLAGS>;

function list({ root, flags }: TrimInvocation, files: string[]): void {
  const { ledger, units } = survey(root, files);
  warnDamage(ledger.damage);
  if (flags.json) return printJson({ units: units.map(unitJson) });
  printUnits(units);
  printTotals(units);
}

function statement({ waiting, options, mostPerRun }: Trimmer, budget: number, maxUsd: number): string {
  const { judges, seconds } = mostPerRun;
  const judging = judges > 0 ? `, ${count(budget * judges, "judge call")} (if every case has a judge)` : "";
  return `${count(waiting, "unit")} to go, costliest first, on ${options.conditions.model}. This call takes at most ` +
    `${count(budget, "run")}${judging} and ${count(Math.ceil(budget * seconds / 60), "minute")} (if every call lasts ` +
    `until its time limit). It stops at ${dollars(maxUsd)} in all, which the last run can cross.`;
}

async function trim(invocation: TrimInvocation, files: string[], signal: AbortSignal): Promise<number> {
  const { root, flags } = invocation;
  const { client, model, judgeModel, clientModel } = await connect(invocation, signal);
  const conditions = { ablate: "rule", model, judgeModel, threshold: 1, isolated: true, sandboxNote: false } as const;
  const plan = adaptivePlan(DEFAULT_LIMITS, flags.persist);
  const resumed = resumeRemovals(readLedger(root), flags.apply);
  const measured = filesToMeasure(root, invocation.args);
  if (measured.length < files.length && !flags.quiet) {
    const left = count(files.length - measured.length, "file");
    note(`Not measured: ${left} that a session here does not start with. To measure one, name it: trimwrit trim FILE.`);
  }
  const trimmer = await Trimmer.open(
    { root, files: measured, only: flags.unit, conditions, clientModel, plan },
    signal,
  );
  warnDamage([...trimmer.survey.ledger.damage, ...trimmer.history.damage]);

  const budget = Math.min(flags.budget, trimmer.mostCalls);
  const maxUsd = flags["max-usd"] ?? budget * USD_PER_RUN;
  if (budget > 0 && !(flags.quiet && flags.yes)) note(statement(trimmer, budget, maxUsd));
  if (budget > 0 && !flags.yes && !await askYes("Go on?", "--yes", signal)) {
    note("Nothing was spent, and no rule file was changed.");
    return EXIT.done;
  }
  const { jobs, quiet, claude: program } = flags;
  const { runner } = await spend(
    { root, client, program, jobs, budget, maxUsd, saveEvidence: true, signal, quiet },
    (runner, progress) => trimmer.work(runner, (id, outcome) => progress.step(`${id} ${outcome}`, runner)),
  );
  if (trimmer.nothingMeasured && !runner.outage) note(`stopped: no run could be measured. See ${root.results}/runs.`);
  const review = trimmer.review();
  const applied = flags.apply && !signal.aborted;
  if (applied) removeRules(root, review.removals);
  (flags.json ? printOutcomeJson : printOutcome)({ units: trimmer.standings(), review, applied, resumed, runner });
  return runner.outage || trimmer.nothingMeasured ? EXIT.unmeasured : EXIT.done;
}

export default defineCommand({
  args: ["[FILE...]"],
  details:
    "Splits hand-written rule files into units, has claude draft cases for each, and measures it in its place. " +
    "Without FILE it takes the rule files that Claude Code loads in this project. Only --apply edits them.",
  flags: FLAGS,
  example: "trimwrit trim --list",
  run(invocation): Promise<number> | void {
    const files = filesToTrim(invocation.root, invocation.args);
    return invocation.flags.list ? list(invocation, files) : interruptible((signal) => trim(invocation, files, signal));
  },
});
