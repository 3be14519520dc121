// The flags of `weekly`, which `schedule add` takes too and passes on.
import { Refusal } from "../../core/base/errors.ts";
import { DEFAULT_USD } from "../../core/host/spender.ts";
import { DEFAULT_LIMITS } from "../../core/measure/plan.ts";
import type { Invocation } from "../command.ts";
import { MODEL_FLAGS } from "../measuring/model.ts";
import { maxUsdFlag, TARGET_FLAG } from "../measuring/shared.ts";
import { checkModel } from "../../core/host/runner.ts";

// deno-fmt-ignore
export const WEEKLY_FLAGS = {
  "roots": { type: "words", value: "DIR", help: "The folders to search for repositories (default: the root)" },
  "laptop": { type: "switch", help: "Search the Claude config folder and ~/Code" },
  "distill": { type: "switch", help: "Have a model propose rules from new corrections (paid)" },
  "measure": { type: "switch", help: "Measure each rule until its counts reach a verdict (paid)" },
  "budget": { type: "integer", default: 60, min: 1, help: "The most runs, for distilling and all repositories together" },
  "max-usd": maxUsdFlag(DEFAULT_USD.measuring),
  "margin": { type: "number", default: DEFAULT_LIMITS.margin, min: 0.01, max: 0.99, help: "With --measure: the gap in pass rate that matters" },
  "apply": { type: "switch", help: "Delete the rules confirmed inert, but never a hand-written one" },
  "target": TARGET_FLAG,
  ...MODEL_FLAGS,
} as const;

export type WeeklyInvocation = Invocation<typeof WEEKLY_FLAGS>;

/** Refuses flags that would do nothing, or would fail only once nobody is watching. */
export function checkWeeklyFlags({ flags, given }: WeeklyInvocation): void {
  const stray = ["budget", "max-usd"].find((name) => given.has(name));
  if (stray && !flags.distill && !flags.measure) {
    throw new Refusal(`--${stray} applies only with --measure or --distill. Add one of them.`);
  }
  if (given.has("margin") && !flags.measure) throw new Refusal("--margin applies only with --measure.");
  if (flags.model !== undefined) checkModel(flags.model, "--model");
  checkModel(flags["judge-model"], "--judge-model");
}
