// A hook's payload. It is checked by hand, since loading a schema library would be a tenth of a hook's whole time.
import { Refusal } from "../base/errors.ts";
import type { Dialect } from "../shell/analysis.ts";

/** The events that some gate handles. */
export type EventName =
  | "SessionStart"
  | "UserPromptSubmit"
  | "PreToolUse"
  | "PostToolUse"
  | "PostToolUseFailure"
  | "Stop"
  | "StopFailure"
  | "SubagentStart"
  | "SubagentStop"
  | "PreCompact"
  | "SessionEnd";

/** One event. A text that the event does not have is "". */
export interface HookEvent {
  name: EventName;
  sessionId: string;
  cwd: string;
  transcriptPath: string;
  /** The same through a turn's Stop retries. */
  promptId: string;
  /** Set inside a subagent. */
  agentId: string;
  agentType: string;
  toolName: string;
  toolInput: Record<string, unknown>;
  toolUseId: string;
  /** UserPromptSubmit. It also fires for a finished background task: see `typedPrompt`. */
  prompt: string;
  /** The last text block of the answer, which may be missing: gates use `context.message()`. */
  lastMessage: string;
  stopHookActive: boolean;
  /** SessionStart: `startup`, `resume`, `clear` or `compact`. */
  source: string;
  /** SessionEnd. */
  reason: string;
  /** StopFailure's category, or PostToolUseFailure's text. */
  error: string;
  /** The whole payload, for fields that only one gate reads. */
  raw: Record<string, unknown>;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function textField(record: Record<string, unknown>, key: string): string {
  const value = record[key] ?? "";
  if (typeof value !== "string") throw new Refusal(`the payload's ${key} is not a string`);
  return value;
}

/** Checks a payload's shape. An event that no gate knows keeps its name, and so matches none. */
export function toEvent(raw: unknown): HookEvent {
  if (!isRecord(raw)) throw new Refusal("the payload is not a JSON object");
  const text = (key: string): string => textField(raw, key);
  if (text("hook_event_name") === "") throw new Refusal("the payload has no hook_event_name");
  const toolInput = raw.tool_input ?? {};
  if (!isRecord(toolInput)) throw new Refusal("the payload's tool_input is not an object");
  return {
    name: text("hook_event_name") as EventName,
    sessionId: text("session_id"),
    cwd: text("cwd") || Deno.cwd(),
    transcriptPath: text("transcript_path"),
    promptId: text("prompt_id"),
    agentId: text("agent_id"),
    agentType: text("agent_type"),
    toolName: text("tool_name"),
    toolInput,
    toolUseId: text("tool_use_id"),
    prompt: text("prompt"),
    lastMessage: text("last_assistant_message"),
    stopHookActive: raw.stop_hook_active === true,
    source: text("source"),
    reason: text("reason"),
    error: text("error"),
    raw,
  };
}

/** A text field of the tool's input, or "" when it is absent. Refuses one of another type. */
export function inputText(event: HookEvent, key: string): string {
  return textField(event.toolInput, key);
}

/** The tools that write the file named in their input. */
export const EDIT_TOOLS: readonly string[] = ["Write", "Edit", "MultiEdit", "NotebookEdit"];

/** The tools that run the `command` of their input, and the language that it is in. */
const DIALECTS = new Map<string, Dialect>([["Bash", "bash"], ["Monitor", "bash"], ["PowerShell", "powershell"]]);

export const SHELL_TOOLS: readonly string[] = [...DIALECTS.keys()];

export function runsCommand(tool: string): boolean {
  return DIALECTS.has(tool);
}

/** Undefined for a tool that runs no command. */
export function dialectOf(tool: string): Dialect | undefined {
  return DIALECTS.get(tool);
}

/** The file that an edit tool writes, as given. "" for any other tool. */
export function editedPath(event: HookEvent): string {
  return EDIT_TOOLS.includes(event.toolName) ? inputText(event, "file_path") || inputText(event, "notebook_path") : "";
}

/** What the user typed, or null for any other event and for a prompt that the client made up. */
export function typedPrompt({ name, prompt, agentId }: HookEvent): string | null {
  return name === "UserPromptSubmit" && !agentId && !prompt.trimStart().startsWith("<task-notification>")
    ? prompt
    : null;
}
