// What every command that drafts cases says of the outcome.
import type { Failure } from "../../core/host/client.ts";
import { EXIT } from "../command.ts";
import { outageText } from "../measuring/outage.ts";
import { note } from "../output.ts";

/** Returns the exit code. */
export function noteDrafted(): number {
  note("A model wrote these cases. Read them before you rely on them.");
  return EXIT.done;
}

/** Returns the exit code. */
export function noteNoDraft(failure: Failure): number {
  note(failure.outage ? outageText(failure) : `the model gave no draft: ${failure.reason}. Run this again.`);
  return EXIT.unmeasured;
}
