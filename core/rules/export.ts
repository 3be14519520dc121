import { redact } from "../base/redact.ts";
import type { Entry } from "./listing.ts";
import { triggerText } from "./on_demand.ts";

/** One JSON object a line, in the exchange format for rules. It is for sharing, so secrets are taken out. */
export function exportLines(entries: readonly (Entry & { text: string })[]): string {
  return entries.map(({ rule, uid, text, trigger, why, tag, scope, delivery }) => {
    const ranked = delivery === "on-demand";
    const line = {
      id: rule,
      uid,
      statement: redact(text),
      trigger: trigger === null ? "" : redact(`When ${triggerText(trigger)}.`),
      rationale: redact(why ?? ""),
      tags: tag === null ? [] : [tag],
      scope,
      channel: ranked ? "ranked" : "always_on",
      mandatory: !ranked,
    };
    return `${JSON.stringify(line)}\n`;
  }).join("");
}
