// What the `skill` commands share: the settings, the cap, the word before spending and the report.
import { join } from "@std/path";
import { Refusal } from "../core/base/errors.ts";
import type { Root } from "../core/base/store/root.ts";
import type { Job, Report } from "../core/deliver/skills/reflect/ask.ts";
import { ownUserDir } from "../core/host/registry.ts";
import { checkModel } from "../core/host/runner.ts";
import { DEFAULT_USD } from "../core/host/spender.ts";
import { estimateTokens } from "../core/host/tokens.ts";
import { readConfig } from "../gates/kit/config.ts";
import { CONFIG_FILE } from "../gates/kit/config_files.ts";
import gate from "../gates/skill-keeper/gate.ts";
import type { Config } from "../gates/skill-keeper/gate.ts";
import { jobFor } from "../gates/skill-keeper/job.ts";
import { EXIT, type Invocation, JSON_FLAG } from "./command.ts";
import { CLAUDE_FLAG, MODEL_FLAGS } from "./measuring/model.ts";
import { outageText } from "./measuring/outage.ts";
import { showWait } from "./measuring/progress.ts";
import { maxUsdFlag } from "./measuring/shared.ts";
import { note, print, printJson, warn } from "./output.ts";

export const LEARNING_FLAGS = {
  model: {
    ...MODEL_FLAGS.model,
    help: "A full model id. Without it, skill-keeper's, or the one that your claude uses",
  },
  claude: CLAUDE_FLAG,
  "max-usd": maxUsdFlag(DEFAULT_USD.question),
  json: JSON_FLAG,
} as const;

/** The settings of skill-keeper here. It warns of those that wait for trust. */
export async function keeperConfig({ dir }: Root): Promise<Config> {
  const files = await readConfig(dir, dir);
  for (const line of (await files.resolve(gate)).withheld) warn(line);
  return await files.of(gate) as Config;
}

/** Refuses while learning is off. */
export async function openJob({ root, flags }: Invocation<typeof LEARNING_FLAGS>, signal: AbortSignal): Promise<Job> {
  if (flags.model !== undefined) checkModel(flags.model, "--model");
  const config = await keeperConfig(root);
  if (config.daily_cap < 1) {
    throw new Refusal(
      "learning is off until you set a daily cap on its model calls. " +
        `Put {"skill-keeper": {"daily_cap": 5}} in ${join(ownUserDir(), CONFIG_FILE)}.`,
    );
  }
  return {
    ...jobFor({ ...config, model: flags.model ?? config.model }, root.dir, {
      program: flags.claude,
      maxUsd: flags["max-usd"],
      signal,
      onStatement: note,
      onWait: showWait,
    }),
    announce: ({ model, prompt, run }) =>
      note(
        `This takes at most 1 call to ${model}, with a prompt of about ${estimateTokens(prompt)} tokens. ` +
          `It is run ${run} of ${config.daily_cap} today.`,
      ),
  };
}

/** Prints the report, and returns the exit code. `nothing` says why no call was needed. */
export function showReport(job: Job, report: Report, json: boolean, nothing: string): number {
  const { outcome, run, costUsd, failure, verdicts, ...own } = report;
  if (outcome === "capped") {
    throw new Refusal(`the daily cap of ${job.dailyCap} is reached. Wait a day, or raise skill-keeper.daily_cap.`);
  }
  if (failure) warn(failure.outage ? outageText(failure) : `the call failed: ${failure.reason}`);
  if (json) {
    const why = { failure: failure?.reason ?? null, outage: failure?.outage ?? null };
    printJson<"skill learn">({ calls: Number(run > 0), cost_usd: costUsd, ...why, verdicts, ...own });
  } else if (outcome === "nothing") print(nothing);
  else {
    for (const { action, name, ok, findings } of verdicts) {
      print(`${ok ? "landed" : "rejected"} ${action} ${name}`);
      for (const { check, detail } of findings) print(`  ${check}: ${detail}`);
    }
    if (!failure && verdicts.length === 0) print("the model proposed no change");
    print(`cost: ${job.cap.total} for 1 call`);
  }
  return failure ? EXIT.unmeasured : verdicts.every(({ ok }) => ok) ? EXIT.done : EXIT.finding;
}
