import { type HookEvent, runsCommand, typedPrompt } from "../../core/host/event.ts";

/** The skill that the event invokes, by the model's call or typed as `/name`, or "". */
export function invokedSkill(event: HookEvent): string {
  const { skill } = event.toolInput;
  if (event.toolName === "Skill") return typeof skill === "string" ? skill : "";
  const typed = typedPrompt(event)?.trimStart();
  return typed?.startsWith("/") ? typed.slice(1).split(/\s/, 1)[0]! : "";
}

/** The path or command of a call that may look into a skill's folder, or "". */
export function skillReading({ toolName, toolInput }: HookEvent): string {
  const reads = toolName === "Read" || runsCommand(toolName) || toolName === "Grep" || toolName === "Glob";
  const text = reads && (toolInput.file_path ?? toolInput.command ?? toolInput.path);
  return typeof text === "string" && text.includes("skills/") ? text : "";
}
