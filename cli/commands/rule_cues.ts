import { count } from "../../core/base/text.ts";
import { openRules } from "../../core/deliver/retrieval/rules.ts";
import { RULES_PER_CALL, uncuedRules, writeCues, writingCuesAlone } from "../../core/deliver/retrieval/write_cues.ts";
import { checkModel } from "../../core/host/runner.ts";
import { DEFAULT_USD } from "../../core/host/spender.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { CLAUDE_FLAG, MODEL_FLAGS } from "../measuring/model.ts";
import { outageText } from "../measuring/outage.ts";
import { capText, incompleteJson, spenderForQuestions } from "../measuring/session.ts";
import { maxUsdFlag } from "../measuring/shared.ts";
import { note, print, printJson, warn } from "../output.ts";
import { openCatalog } from "../rule_changes.ts";

export default defineCommand({
  details: "Cues are what you might type when a rule applies. They are searched and never delivered. This pays for " +
    `one call for every ${RULES_PER_CALL} on-demand rules that have none, or whose words have changed since.`,
  flags: {
    "dry-run": { type: "switch", help: "List those rules, and call no model" },
    "max-usd": maxUsdFlag(DEFAULT_USD.question),
    "model": MODEL_FLAGS.model,
    "claude": CLAUDE_FLAG,
    "json": JSON_FLAG,
  },
  example: "trimwrit rule cues --dry-run",
  run({ flags, root, client }): Promise<number> {
    if (flags.model !== undefined) checkModel(flags.model, "--model");
    const work = async (signal: AbortSignal): Promise<number> => {
      const { rules, problems } = uncuedRules(openCatalog(root), root.dir);
      for (const problem of problems) warn(problem);
      const names = rules.map(({ listed }) => listed.name);
      const plan = `Writing cues for ${count(rules.length, "rule")} takes ` +
        count(Math.ceil(rules.length / RULES_PER_CALL), "call");
      if (rules.length === 0 || flags["dry-run"]) {
        if (flags.json) printJson<"rule cues">({ written: [], left: names, calls: 0, cost_usd: 0, outage: null });
        else {
          for (const { listed } of rules) print(`${listed.name}  ${listed.details.cues ? "outdated" : "missing"}`);
          print(rules.length === 0 ? "no on-demand rule lacks cues." : `${plan}.`);
        }
        return EXIT.done;
      }
      const spender = await spenderForQuestions({ ...flags, client, dir: root.dir }, signal);
      note(`${plan} to ${spender.model}.`);
      const { calls, written, failures, outage } = await writeCues(rules, spender);
      // Opening the index builds it, which spares the next prompt the wait.
      await openRules(root.dir);
      for (const reason of failures) warn(`a call gave no cues: ${reason}`);
      const [done, { cap }] = [new Set(written), spender];
      const left = names.filter((name) => !done.has(name));
      if (flags.json) {
        const cost = { cost_usd: cap.costUsd, ...incompleteJson(cap) };
        printJson<"rule cues">({ written, left, calls, ...cost, outage: outage?.outage ?? null });
      } else {
        const rest = left.length > 0 ? `. Run this again for the other ${left.length}` : "";
        print(`wrote cues for ${count(written.length, "rule")}${rest}\ncost: ${cap.total} for ${count(calls, "call")}`);
      }
      const why = outage ? outageText(outage) : capText(cap, "call");
      if (why) note(why);
      return outage || written.length === 0 ? EXIT.unmeasured : left.length > 0 ? EXIT.finding : EXIT.done;
    };
    return interruptible((signal) => flags["dry-run"] ? work(signal) : writingCuesAlone(() => work(signal)));
  },
});
