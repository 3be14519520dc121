import { Refusal } from "../../core/base/errors.ts";
import { DEFAULT_USD, PER_RUN } from "../../core/host/spender.ts";
import { adaptivePlan } from "../../core/measure/adaptive_plan.ts";
import { DEFAULT_BATCH, fixedPlan } from "../../core/measure/fixed_plan.ts";
import { DEFAULT_LIMITS, type Plan, PLAN_NAMES } from "../../core/measure/plan.ts";
import { defineCommand, type Invocation, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { capOf, forHost, HOST_FLAGS, MODEL_FLAGS } from "../measuring/model.ts";
import { prepareSuite, type SuiteOptions } from "../measuring/prepare.ts";
import { runDecide } from "../measuring/run_decide.ts";
import { runPlain } from "../measuring/run_plain.ts";
import { type Connected, paidAlone, whileConnected } from "../measuring/session.ts";
import { maxUsdFlag, parseShard, TARGET_FLAG, THRESHOLD_FLAG } from "../measuring/shared.ts";

// deno-fmt-ignore
const DECIDE_FLAGS = {
  "plan": { type: "text", choices: PLAN_NAMES, help: "With --decide: how runs are chosen (default: adaptive)" },
  "batch": { type: "integer", min: 1, max: 1000, help: `With --decide: use the fixed plan, with so many runs per arm in a round (its default: ${DEFAULT_BATCH})` },
  "persist": { type: "switch", help: "With --decide: go on to the cap where a verdict looks out of reach" },
  "max-runs": { type: "integer", default: DEFAULT_LIMITS.maxRuns, min: 1, max: 1000, help: "With --decide: the cap on measured runs per arm" },
  "budget": { type: "integer", min: 1, help: "With --decide: the most runs that this call starts" },
  "margin": { type: "number", default: DEFAULT_LIMITS.margin, min: 0.01, max: 0.99, help: "With --decide: the gap in pass rate that matters" },
} as const;

const FLAGS = {
  "case": { type: "text", help: "Only the cases whose folder name holds this" },
  "target": TARGET_FLAG,
  "ablate": { type: "text", choices: ["file", "rule"], default: "file", help: "What the without arm lacks" },
  "no-ablation": { type: "switch", help: "Run the with arm only" },
  "runs": { type: "integer", min: 1, max: 1000, help: "Runs per arm, in place of each case's own count" },
  "decide": { type: "switch", help: "Run each case until its counts reach a verdict" },
  ...DECIDE_FLAGS,
  "max-usd": maxUsdFlag(DEFAULT_USD.measuring),
  "yes": { type: "switch", help: "Spend without asking, as it does with no terminal" },
  "shard": { type: "text", value: "I/N", help: "Run only the I-th of N equal parts of the cases" },
  "threshold": THRESHOLD_FLAG,
  ...MODEL_FLAGS,
  ...HOST_FLAGS,
  "sandbox-note": { type: "switch", help: "Tell the model that it is a replay with no repository or network" },
  "no-isolation": { type: "switch", help: "Let your own harness and tools in. Such runs never delete a rule" },
  "strict": { type: "switch", help: "Do not run a case whose grader has no proof" },
  "fail-on-unmeasured": { type: "switch", help: "Exit 1 when a case could not be measured" },
  "no-save": { type: "switch", help: "Write no evidence files" },
  "json": JSON_FLAG,
} as const;

type RunInvocation = Invocation<typeof FLAGS>;

/** Null for a plain run. */
function choosePlan({ flags, given }: RunInvocation): Plan | null {
  if (flags["no-ablation"] && (flags.decide || flags.ablate === "rule")) {
    throw new Refusal(`${flags.decide ? "--decide" : "--ablate rule"} needs both arms. Drop --no-ablation.`);
  }
  const stray = Object.keys(DECIDE_FLAGS).find((name) => given.has(name));
  if (stray && !flags.decide) throw new Refusal(`--${stray} applies only with --decide.`);
  if (!flags.decide) return null;
  if (flags.runs !== undefined) throw new Refusal("--decide chooses the number of runs. Drop --runs.");
  if (flags.plan === "adaptive" && flags.batch) throw new Refusal("--batch is the fixed plan's. Drop one of the two.");
  const round = 2 * (flags.batch ?? DEFAULT_BATCH);
  if (flags.budget !== undefined && flags.budget < round) {
    throw new Refusal(`--budget ${flags.budget} is less than the first round of one case, which is ${round} runs.`);
  }
  const limits = { margin: flags.margin, maxRuns: flags["max-runs"] };
  return flags.batch || flags.plan === "fixed" ? fixedPlan(limits, flags.batch) : adaptivePlan(limits, flags.persist);
}

function suiteOptions({ flags }: RunInvocation): SuiteOptions {
  return {
    ...flags,
    shard: parseShard(flags.shard),
    ablate: flags["no-ablation"] ? "none" : flags.ablate,
    isolated: !flags["no-isolation"],
    sandboxNote: flags["sandbox-note"],
    cap: capOf(flags, DEFAULT_USD.measuring / PER_RUN.dollars),
    ask: !flags.yes && Deno.stdin.isTerminal(),
    saveEvidence: !flags["no-save"],
  };
}

export default defineCommand({
  details:
    "Each run is one paid call of the client in a scratch folder. Only --decide reaches verdicts that prune acts on.",
  flags: FLAGS,
  example: "trimwrit run --decide --ablate rule --budget 60",
  run(typed): Promise<number> {
    const invocation = forHost(typed);
    const { root, flags } = invocation;
    const [plan, options] = [choosePlan(invocation), suiteOptions(invocation)];
    const measure = async (connected: Connected): Promise<number> => {
      const suite = await prepareSuite(root, connected, options);
      return plan ? runDecide(suite, plan, flags.budget ?? Infinity, flags) : runPlain(suite, flags.runs, flags);
    };
    return interruptible((signal) =>
      paidAlone(invocation, () => whileConnected(invocation, signal, measure), options.shard)
    );
  },
});
