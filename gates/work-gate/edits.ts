import { plainText } from "../../core/base/text.ts";
import { type HookEvent, inputText } from "../../core/host/event.ts";

/** The text that a Write or an Edit leaves in a file, or null when the call does not tell. */
export function textAfter(event: HookEvent, before: string | null): string | null {
  if (event.toolName === "Write") return plainText(inputText(event, "content"));
  if (event.toolName !== "Edit" || before === null) return null;
  const [old, fresh] = [plainText(inputText(event, "old_string")), plainText(inputText(event, "new_string"))];
  return event.toolInput.replace_all === true ? before.replaceAll(old, () => fresh) : before.replace(old, () => fresh);
}
