import { dollars } from "../../core/base/numbers.ts";
import { draftCases } from "../../core/draft/draft.ts";
import { claudeClient } from "../../core/host/claude.ts";
import { checkModel, defaultModel } from "../../core/host/models.ts";
import { attachCases } from "../../core/rules/approve.ts";
import type { Listed } from "../../core/rules/catalog.ts";
import { EXIT } from "../command.ts";
import { outageText } from "../measuring/outage.ts";
import { note } from "../output.ts";

/** `rule approve --draft`: gives a private rule cases. `dir` is where the model is chosen. Returns the exit code. */
export async function draftForRule(
  listed: Listed,
  options: { model: string | undefined; claude: string; dir: string },
  signal: AbortSignal,
): Promise<number> {
  if (options.model !== undefined) checkModel(options.model, "--model");
  const model = options.model ?? await defaultModel(options.claude, options.dir, signal);
  note(`Drafting cases for ${listed.name} takes at most one call to ${model}.`);
  const request = {
    root: listed.ledger.root,
    group: listed.rule.id,
    text: listed.rule.text ?? "",
    kind: "rule",
  } as const;
  const { costUsd, outcome } = await draftCases(request, claudeClient(options.claude), model, signal);
  note(`cost: ${dollars(costUsd)}`);
  if (outcome.kind === "cases") {
    attachCases(listed, outcome.cases);
    note("A model wrote these cases. Read them before you rely on them.");
    return EXIT.done;
  }
  if (outcome.kind === "failed") {
    const { failure } = outcome;
    note(failure.outage ? outageText(failure) : `the model gave no draft: ${failure.reason}. Run this again.`);
    return EXIT.unmeasured;
  }
  note(
    `no case was drafted: ${outcome.reason}\nWrite one with trimwrit log and trimwrit case, and cite it with --case.`,
  );
  return EXIT.finding;
}
