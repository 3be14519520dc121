import * as v from "valibot";
import { Refusal } from "../../base/errors.ts";

const Input = v.object({
  session_id: v.nullish(v.string(), null),
  context_window: v.nullish(v.object({ used_percentage: v.nullish(v.number(), null) }), null),
});

/** What the client tells a status line command. No input tells nothing. */
export function readStatusInput(text: string): { session: string | null; contextUsed: number | null } {
  try {
    const { session_id: session, context_window: window } = v.parse(Input, JSON.parse(text.trim() || "{}"));
    const used = window?.used_percentage ?? null;
    return { session, contextUsed: used === null ? null : Math.round(used) };
  } catch {
    throw new Refusal("stdin is not the JSON that Claude Code gives a status line. Give it that, or no input.");
  }
}
