import { excerpt } from "../../base/text.ts";
import type { Ingested } from "./ingest.ts";

function headline({ outcome, rule }: Ingested): string {
  if (rule === null) return outcome;
  const { id, scope, status } = rule;
  if (outcome === "accepted") return `accepted as ${id} (${scope}, ${status})`;
  if (outcome === "violation") return `violation of ${id}`;
  if (outcome === "conflict") return `conflict with ${id}`;
  return `${outcome === "known" ? "already recorded for" : "repeat of"} ${id} (${status})`;
}

/** What became of a candidate, and the next step, for a person. */
export function describeIngested(result: Ingested): string {
  const { outcome, rule, text, notes } = result;
  const steps = outcome === "conflict"
    ? [`to let the new words win: trimwrit rule retire ${rule?.id}, then ingest the file again`]
    : outcome === "accepted" && rule?.status === "proposed"
    ? [`it does nothing until: trimwrit rule approve ${rule.id}`]
    : [];
  return [`${headline(result)}: ${excerpt(text, 100)}`, ...notes, ...steps].join("\n  ");
}
