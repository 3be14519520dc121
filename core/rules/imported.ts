// An imported global rule may stand in the user's CLAUDE.md in the other tool's form, which trimwrit does not edit.
import { Refusal } from "../base/errors.ts";
import { oneLine } from "../base/text.ts";
import { readText } from "../base/store/files.ts";
import { userPath } from "../base/store/paths.ts";
import { privateRoot } from "../base/store/root.ts";
import type { Listed } from "./catalog.ts";
import { detailsOf } from "./details.ts";

/** Whether this is a private rule that a rule file delivered when it was imported. */
export function cameInFile({ rule, ledger }: Pick<Listed, "rule" | "ledger">): boolean {
  return ledger.root.dir === privateRoot().dir && rule.origin === "imported" && rule.target !== null;
}

/** Refuses while that file still delivers it. `otherwise` says what the change would then come to. */
export function requireOutOfFile(listed: Pick<Listed, "rule" | "ledger" | "name">, otherwise: string): void {
  if (!cameInFile(listed)) return;
  const { rule, ledger, name } = listed;
  // The file names only the trigger of a deferred rule.
  const words = (rule.delivery === "on-demand" ? detailsOf(rule).trigger : rule.text) ?? "";
  if (!oneLine(readText(userPath(ledger.root.dir, rule.target!)) ?? "").includes(words)) return;
  throw new Refusal(
    `${name} is already in ${rule.target}, where trimwrit did not write it, so ${otherwise}. ` +
      "Delete it there first, or leave it as it is.",
  );
}
