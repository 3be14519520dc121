// The client writes much of its own text on the user's side. Flags mark some of it; the rest shows only in its wording.
import type { MachineSource } from "../../transcript/entry.ts";

type Wording =
  | { kind: "words"; text: string }
  | { kind: "slash"; name: string; text: string; isSkill: boolean }
  | { kind: "interrupt" }
  | { kind: "machine"; source: MachineSource };

/** How the result of a call that was not allowed to run begins. */
export const DENIAL_OPENINGS: readonly (readonly [string, "user" | "hook" | "permissions"])[] = [
  ["The user doesn't want to", "user"],
  ["PreToolUse:", "hook"],
  ["Permission to use ", "permissions"],
  ["Permission for this ", "permissions"],
];

/** How the result of a question that the user has answered begins. */
export const ANSWER_OPENINGS: readonly string[] = ["User has answered your question", "Your questions have been"];

/** Tags of the blocks that the client puts in front of a message, or sends as one. */
const TAGS = new Map<string, MachineSource>([
  ["task-notification", "task"],
  ["user-prompt-submit-hook", "hook"],
  ["session-start-hook", "hook"],
  ["local-command-stdout", "command"],
  ["local-command-stderr", "command"],
  ["local-command-caveat", "command"],
  ["bash-input", "command"],
  ["bash-stdout", "command"],
  ["bash-stderr", "command"],
  ["system-reminder", "notice"],
  ["ide_selection", "notice"],
  ["ide_opened_file", "notice"],
  ["teammate-message", "notice"],
]);

const NOTICE_OPENINGS = [
  "This session is being continued from a previous conversation",
  "Continue from where you left off.",
  "Base directory for this skill:",
  "Caveat: The messages below",
  "Your task is to create a detailed summary of",
  "A session-scoped Stop hook",
  "The user wants to clarify these questions.",
  "The user has indicated they have provided enough answers",
  "[Your previous response ",
];

export const PLAN_OPENING = "Implement the following plan:\n\n";
/** Older clients queue a background task as a bare JSON object. */
const QUEUED_TASK = /^\{"task_id":"[^"]*",.*\}$/;
const HOOK_STOP = /^(?:Operation|Execution) stopped by (?:\w+ )?hook(?::|$)|^\w+ operation blocked by hook:/;

const HOOK_FEEDBACK =
  /^[A-Z][\w:]{2,80} hook (?:feedback|success|additional context|blocking error|error)[^\n:]{0,80}:/;
const REMINDER = { open: "<system-reminder>", close: "</system-reminder>" };

function tagged(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start === -1 || end < start ? "" : text.slice(start + tag.length + 2, end).trim();
}

function withoutReminders(text: string): string {
  let kept = "";
  for (let from = 0;;) {
    const start = text.indexOf(REMINDER.open, from);
    const end = start === -1 ? -1 : text.indexOf(REMINDER.close, start);
    if (end === -1) return kept + text.slice(from);
    kept += text.slice(from, start);
    from = end + REMINDER.close.length;
  }
}

/** Tells a person's words, cleared of the blocks that the client wraps them in, from the client's own text. */
export function readWording(message: string): Wording {
  let text = message.trim();
  let source: MachineSource = "notice";
  for (let tag; (tag = /^<([\w-]+)[ >]/.exec(text)?.[1]) !== undefined && TAGS.has(tag);) {
    source = TAGS.get(tag)!;
    const end = text.indexOf(`</${tag}>`);
    // What follows a task's block is the client's advice about it.
    if (end === -1 || source === "task") return { kind: "machine", source };
    text = text.slice(end + tag.length + 3).trimStart();
  }
  text = withoutReminders(text).trim();
  if (/^<command-(?:name|message)>/.test(text)) {
    const name = tagged(text, "command-name").replace(/^\//, "");
    const typed = `/${name} ${tagged(text, "command-args")}`.trim();
    // A built-in command's echo has its name first.
    return { kind: "slash", name, text: typed, isSkill: text.startsWith("<command-message>") };
  }
  if (text.startsWith("[Request interrupted by user")) return { kind: "interrupt" };
  if (HOOK_FEEDBACK.test(text) || HOOK_STOP.test(text)) return { kind: "machine", source: "hook" };
  if (QUEUED_TASK.test(text)) return { kind: "machine", source: "task" };
  if (text === "" || NOTICE_OPENINGS.some((opening) => text.startsWith(opening))) return { kind: "machine", source };
  return { kind: "words", text };
}

/** Whether a text that was stored as a prompt, and has lost its record, is the client's by its wording. */
export function isClientText(text: string): boolean {
  return text.startsWith(PLAN_OPENING) || readWording(text).kind === "machine";
}
