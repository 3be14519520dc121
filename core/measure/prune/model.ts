import { compareText } from "../../base/text.ts";
import type { Summary } from "../latest.ts";

/**
 * The model that verdicts have to be about: that of the newest one, unless the user's own client has moved to another
 * model since. Null when no summary records a model.
 */
export async function currentModel(
  summaries: Iterable<Summary>,
  clientModel: () => Promise<string | null>,
): Promise<string | null> {
  const newest = [...summaries].filter(({ conditions }) => conditions).sort((a, b) => compareText(a.at, b.at)).at(-1);
  if (!newest?.conditions) return null;
  const now = newest.client_model && await clientModel();
  return now && now !== newest.client_model ? now : newest.conditions.model;
}
