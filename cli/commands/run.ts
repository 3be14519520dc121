import { Refusal } from "../../core/base/errors.ts";
import { commaList } from "../../core/base/text.ts";
import { claudeClient } from "../../core/host/claude.ts";
import { checkModel, DEFAULT_JUDGE_MODEL, defaultModel } from "../../core/host/models.ts";
import { readLedger } from "../../core/ledger/ledger.ts";
import { fixedPlan } from "../../core/measure/fixed_plan.ts";
import { History } from "../../core/measure/history.ts";
import type { Conditions } from "../../core/measure/keys.ts";
import { readTargets, selectCases } from "../../core/measure/suite.ts";
import { ARMS_ALIKE, armsAreAlike, prepareTrial } from "../../core/measure/trial.ts";
import { requireTrust } from "../../core/measure/trusted.ts";
import { statOf, userPath } from "../../core/store/paths.ts";
import { defineCommand, type Invocation, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { decidePass } from "../measuring/decide_pass.ts";
import type { Pass } from "../measuring/pass.ts";
import { plainPass } from "../measuring/plain_pass.ts";
import { TARGET_FLAG, THRESHOLD_FLAG } from "../measuring/shared.ts";
import { warn, warnDamage } from "../output.ts";

const DECIDE_FLAGS = {
  "batch": { type: "integer", default: 3, min: 1, max: 1000, help: "With --decide: runs per arm in a round" },
  "max-runs": {
    type: "integer",
    default: 30,
    min: 1,
    max: 1000,
    help: "With --decide: the cap on measured runs per arm",
  },
  "budget": { type: "integer", min: 1, help: "With --decide: the most runs that this call starts" },
  "margin": {
    type: "number",
    default: 0.2,
    min: 0.01,
    max: 0.99,
    help: "With --decide: the gap in pass rate that matters",
  },
} as const;

const FLAGS = {
  "case": { type: "text", help: "Only the cases whose folder name holds this" },
  "target": TARGET_FLAG,
  "ablate": { type: "text", choices: ["file", "rule"], default: "file", help: "What the without arm lacks" },
  "no-ablation": { type: "switch", help: "Run the with arm only" },
  "runs": { type: "integer", min: 1, max: 1000, help: "Runs per arm, in place of each case's own count" },
  "decide": { type: "switch", help: "Run each case until its counts reach a verdict" },
  ...DECIDE_FLAGS,
  "threshold": THRESHOLD_FLAG,
  "model": { type: "text", value: "ID", help: "A full model id. Without it, the one that your claude uses" },
  "judge-model": { type: "text", value: "ID", default: DEFAULT_JUDGE_MODEL, help: "The model of llm graders" },
  "claude": { type: "text", value: "PROGRAM", default: "claude", help: "The Claude Code client" },
  "jobs": { type: "integer", default: 1, min: 1, max: 64, help: "Runs at a time" },
  "sandbox-note": { type: "switch", help: "Tell the model that it is a replay with no repository or network" },
  "no-isolation": { type: "switch", help: "Let your own harness and tools in. Such runs never delete a rule" },
  "strict": { type: "switch", help: "Do not run a case whose grader has no proof" },
  "fail-on-unmeasured": { type: "switch", help: "Exit 1 when a case could not be measured" },
  "no-save": { type: "switch", help: "Write no evidence files" },
  "quiet": { type: "switch", help: "Show no progress" },
  "json": JSON_FLAG,
} as const;

type RunInvocation = Invocation<typeof FLAGS>;

function checkFlags({ flags, given }: RunInvocation): void {
  if (flags.model !== undefined) checkModel(flags.model, "--model");
  checkModel(flags["judge-model"], "--judge-model");
  if (flags["no-ablation"] && (flags.decide || flags.ablate === "rule")) {
    throw new Refusal(`${flags.decide ? "--decide" : "--ablate rule"} needs both arms. Drop --no-ablation.`);
  }
  const stray = Object.keys(DECIDE_FLAGS).find((name) => given.has(name));
  if (stray && !flags.decide) throw new Refusal(`--${stray} applies only with --decide.`);
  if (flags.decide && flags.runs !== undefined) throw new Refusal("--decide chooses the number of runs. Drop --runs.");
  if (flags.budget !== undefined && flags.budget < 2 * flags.batch) {
    throw new Refusal(`--budget ${flags.budget} is less than one round of one case, which is ${2 * flags.batch} runs.`);
  }
}

/** Everything that can be refused is refused here, before a run is paid for. */
async function prepare({ root, flags, client }: RunInvocation, signal: AbortSignal): Promise<Pass> {
  const isolated = !flags["no-isolation"];
  const { cases, unchecked } = await selectCases(root, flags.case, { strict: flags.strict, isolated, signal });
  const ledger = readLedger(root);
  const history = new History(root);
  warnDamage([...ledger.damage, ...history.damage]);
  const names = commaList(flags.target);
  const targets = readTargets(root, ledger, names);
  if (targets.files.length === 0 && !flags["no-ablation"]) {
    throw new Refusal(`no target file exists: ${names.join(", ")}. Check --target.`);
  }
  for (const name of names) if (!statOf(userPath(root.dir, name))) warn(`the target ${name} does not exist.`);

  const conditions: Conditions = {
    ablate: flags["no-ablation"] ? "none" : flags.ablate,
    model: flags.model ?? await defaultModel(flags.claude, root.dir, signal),
    judgeModel: flags["judge-model"],
    threshold: flags.threshold,
    isolated,
    sandboxNote: flags["sandbox-note"],
  };
  const prepared = cases.map((testCase) => ({ ...testCase, trial: prepareTrial(root, testCase, targets, conditions) }));
  const trials = prepared.flatMap(({ trial }) => trial ?? []);
  for (const trial of conditions.ablate === "none" ? [] : trials.filter(armsAreAlike)) {
    unchecked.push({ name: trial.case.name, reason: ARMS_ALIKE });
  }
  const runnable = trials.filter((trial) => !unchecked.some(({ name }) => name === trial.case.name));
  requireTrust(root, runnable, names);
  return {
    options: {
      root,
      client: client ?? claudeClient(flags.claude),
      program: flags.claude,
      conditions,
      jobs: flags.jobs,
      saveEvidence: !flags["no-save"],
      signal,
    },
    history,
    trials,
    runnable,
    unchecked,
    skipped: prepared.filter(({ trial }) => !trial)
      .map(({ name }) => ({ name, kind: "unclaimed", reason: "no live rule in the targets cites it" })),
    foreign: targets.foreign,
    json: flags.json,
    quiet: flags.quiet,
    failOnUnmeasured: flags["fail-on-unmeasured"],
  };
}

export default defineCommand({
  details:
    "Each run is one paid claude -p call in a scratch folder. Only --decide reaches verdicts that prune acts on.",
  flags: FLAGS,
  example: "trimwrit run --decide --ablate rule --budget 60",
  run(invocation): Promise<number> {
    checkFlags(invocation);
    const { decide, runs, batch, margin, budget, "max-runs": maxRuns } = invocation.flags;
    return interruptible(async (signal) => {
      const pass = await prepare(invocation, signal);
      return decide ? decidePass(pass, fixedPlan({ batch, maxRuns, margin }), budget) : plainPass(pass, runs);
    });
  },
});
