import { Refusal } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { type Cap, DEFAULT_USD } from "../../core/host/spender.ts";
import { distill, type Distilled } from "../../core/mine/distill/distill.ts";
import { distillPrompt, type Plan, planDistill } from "../../core/mine/distill/material.ts";
import { describeIngested } from "../../core/mine/ingest/ingest.ts";
import type { Damage } from "../../core/base/store/jsonl.ts";
import { displayPath, statOf, userPath } from "../../core/base/store/paths.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { CLAUDE_FLAG, MODEL_FLAGS } from "../measuring/model.ts";
import { outageText } from "../measuring/outage.ts";
import { capText, incompleteJson, spenderForQuestions } from "../measuring/session.ts";
import { maxUsdFlag } from "../measuring/shared.ts";
import { note, print, printJson, warn, warnDamage } from "../output.ts";
import { checkModel, defaultJudgeModel } from "../../core/host/runner.ts";

const NOTHING = "no remarks to distill. trimwrit mine scan looks for new ones.";

function printReport({ calls, read, left, expired, file, candidates, results }: Distilled, cap: Cap): void {
  for (const result of results) print(describeIngested(result));
  if (expired > 0) print(`${count(expired, "remark")} left out: the transcript has expired`);
  if (calls === 0) return print(NOTHING);
  print(`${count(candidates, "candidate")} from ${count(read, "remark")}, ${left} still to read`);
  if (file !== null) print(`wrote ${displayPath(Deno.cwd(), file)}`);
  print(`cost: ${cap.total} for ${count(calls, "call")}`);
}

export default defineCommand({
  details: "Sends the remarks that mine scan found, redacted, to the model, and ingests the candidates that it gives.",
  flags: {
    "max-calls": { type: "integer", default: 5, min: 1, help: "The most calls to make, each for up to 30 remarks" },
    "max-usd": maxUsdFlag(DEFAULT_USD.distilling),
    "out": { type: "text", value: "FILE", help: "Write the candidates to this new file, and do not ingest them" },
    "material": { type: "switch", help: "Print the instructions and the remarks, and call no model" },
    "model": MODEL_FLAGS.model,
    "claude": CLAUDE_FLAG,
    "json": JSON_FLAG,
  },
  example: "trimwrit mine distill --max-calls 2",
  run({ flags, root, client }): Promise<number> | void {
    if (flags.material && (flags.json || flags.out !== undefined)) {
      throw new Refusal("--material only prints text. Leave out --json and --out.");
    }
    if (flags.model !== undefined) checkModel(flags.model, "--model");
    const out = flags.out === undefined ? undefined : userPath(Deno.cwd(), flags.out);
    if (out !== undefined && statOf(out)) throw new Refusal(`${flags.out} exists. Give --out a new name.`);
    const damage: Damage[] = [];
    const { bundles } = planDistill(flags["max-calls"], damage);
    if (flags.material) {
      warnDamage(damage);
      return print(bundles.length === 0 ? NOTHING : distillPrompt(bundles, root));
    }
    return interruptible(async (signal) => {
      // With nothing to send, no client is asked for its model.
      const model = flags.model ?? (bundles.length === 0 ? defaultJudgeModel() : undefined);
      const spender = await spenderForQuestions({ ...flags, model, client, dir: root.dir }, signal);
      const onPlan = ({ bundles }: Plan): void => {
        const [remarks, calls] = [count(bundles.flat().length, "remark"), count(bundles.length, "call")];
        if (bundles.length > 0) note(`Distilling ${remarks} takes at most ${calls} to ${spender.model}.`);
      };
      const report = await distill({ root, out, damage, onPlan, maxCalls: bundles.length }, spender, signal);
      const { costUsd, outage, ...rest } = report;
      warnDamage(damage);
      for (const reason of report.failures) warn(`a call gave no candidates, and its remarks stay pending: ${reason}`);
      const cost = { cost_usd: costUsd, ...incompleteJson(spender.cap) };
      if (flags.json) printJson<"mine distill">({ ...rest, ...cost, outage: outage?.outage ?? null });
      else printReport(report, spender.cap);
      const why = outage ? outageText(outage) : capText(spender.cap, "call");
      if (why) note(why);
      if (outage || (report.calls > 0 && report.read === 0)) return EXIT.unmeasured;
      return report.failures.length > 0 ? EXIT.finding : EXIT.done;
    });
  },
});
