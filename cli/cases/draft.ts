import { dollars } from "../../core/base/numbers.ts";
import { draftCases } from "../../core/draft/draft.ts";
import { claudeClient } from "../../core/host/claude.ts";
import type { Client } from "../../core/host/client.ts";
import { checkModel, defaultModel } from "../../core/host/models.ts";
import type { Correction } from "../../core/ledger/ledger.ts";
import type { Root } from "../../core/store/root.ts";
import { EXIT } from "../command.ts";
import { outageText } from "../measuring/outage.ts";
import { note, print } from "../output.ts";
import { saveCases } from "./save.ts";

/** `case ID --draft`. Returns the exit code. */
export async function draftForCorrection(
  root: Root,
  correction: Correction,
  options: { model: string | undefined; claude: string; client: Client | undefined },
  signal: AbortSignal,
): Promise<number> {
  if (options.model !== undefined) checkModel(options.model, "--model");
  const model = options.model ?? await defaultModel(options.claude, root.dir, signal);
  note(`Drafting cases for correction ${correction.id} takes one call to ${model}.`);
  const request = { root, group: correction.id, text: correction.text, kind: "correction" } as const;
  const { costUsd, outcome } = await draftCases(request, options.client ?? claudeClient(options.claude), model, signal);
  print(`cost: ${dollars(costUsd)}`);
  if (outcome.kind === "cases") {
    saveCases(root, correction, outcome.cases);
    note("A model wrote these cases. Read them before you rely on them.");
    return EXIT.done;
  }
  if (outcome.kind === "failed") {
    const { failure } = outcome;
    note(failure.outage ? outageText(failure) : `the model gave no draft: ${failure.reason}. Run this again.`);
    return EXIT.unmeasured;
  }
  const [cause, remedy] = outcome.kind === "rejected"
    ? ["the draft is rejected", "Run this again, or write the case with --prompt."]
    : ["a replay cannot test this correction", "A case that you write with --prompt may use tools."];
  note(`${cause}: ${outcome.reason}\nNo case was written. ${remedy}`);
  return EXIT.finding;
}
