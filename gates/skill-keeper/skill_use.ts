import type { HookEvent } from "../../core/host/event.ts";
import { lineOf } from "../../core/host/tool_call.ts";

/** The skill that the event invokes, by the model's call or typed as `/name`, or "". */
export function invokedSkill(event: HookEvent): string {
  if (event.call.kind === "skill") return event.call.skill;
  const typed = event.typedPrompt?.trimStart();
  return typed?.startsWith("/") ? typed.slice(1).split(/\s/, 1)[0]! : "";
}

/** The path or command of a call that may look into a skill's folder, or "". */
export function skillReading({ call }: HookEvent): string {
  const text = "path" in call ? call.path : lineOf(call);
  return text.includes("skills/") ? text : "";
}
