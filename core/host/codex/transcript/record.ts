// Codex writes most things twice: as a `response_item`, which is what the model sees, and as an event. Only the events
// tell the user's words from instructions and hooks' text, so a message is never taken from a `response_item`.
import { fromFileUrl } from "@std/path";
import { attempt } from "../../../base/errors.ts";
import {
  blocksOf,
  fieldsOf,
  firstRecord,
  headOf,
  inStretches,
  parseRecord,
  textOf,
} from "../../shared/transcript/records.ts";
import { lineOf, type ToolCall } from "../../tool_call.ts";
import type { Author, Entry, Happening } from "../../transcript/entry.ts";
import type { Cursor, Follower, Parsed, RawRecord } from "../../transcript/format.ts";
import { toolCall } from "../tools.ts";

const HEAD_BYTES = 200;
const UNNEEDED =
  /^\{(?:"\w+":(?:"[^"]*"|\w+),)*?"type":"(?:world_state|token_usage_record|(?:response_item|event_msg)","payload":\{"type":"(?:message|reasoning|additional_tools|token_count|thread_settings_applied))"/;
/** A call that a hook refused has no event, only this text in the result. */
const REFUSED = /^(?:Script error:\n)?(?:Command|Tool call) blocked by PreToolUse hook: /;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$|"metadata":\{"exit_code":(-?\d+)/m;
/** An editor's extension puts the open files in front of the user's words. */
const EDITOR = {
  opening: /^# (?:Context from my IDE setup|Files mentioned by the user):/,
  end: "## My request for Codex:",
};
const CLIENT_TEXT =
  /^(?:# AGENTS\.md instructions for |<(?:environment_context|user_instructions|hook_prompt|turn_aborted|user_shell_command|subagent_notification|skill)[ >])/;

export function parseLine(bytes: Uint8Array): Parsed {
  return UNNEEDED.test(headOf(bytes, HEAD_BYTES)) ? "unneeded" : parseRecord(bytes);
}

export function isHeader(record: RawRecord): boolean {
  return record.type === "session_meta";
}

export function isClientText(text: string): boolean {
  return CLIENT_TEXT.test(text);
}

/** A subagent's entries belong to its parent's session. */
export function ownerOf(header: RawRecord): { session: string; agentId: string } {
  const { id, session_id, parent_thread_id, source } = fieldsOf(header.payload);
  if (typeof source !== "object" || source === null || "custom" in source) return { session: textOf(id), agentId: "" };
  return { session: textOf(session_id) || textOf(parent_thread_id) || textOf(id), agentId: textOf(id) || "unknown" };
}

function textIn(content: unknown): string {
  return blocksOf(content).map(({ text }) => textOf(text)).filter(Boolean).join("\n");
}

/** A transcript keeps a patch as its effect on each file. This is the patch again, with each path as `nameOf` has it. */
export function patchOf(changes: unknown, nameOf: (path: string) => string = String): string {
  const sections = Object.entries(fieldsOf(changes)).map(([file, change]) => {
    const { type, content, unified_diff, move_path } = fieldsOf(change);
    const [path, moved] = [nameOf(file), textOf(move_path)];
    if (type === "delete") return `*** Delete File: ${path}`;
    if (type === "add") return `*** Add File: ${path}\n+${textOf(content).replace(/\n$/, "").replaceAll("\n", "\n+")}`;
    const hunks = textOf(unified_diff).replace(/^@@ .*/gm, "@@").replace(/^\\ .*\n?/gm, "").replace(/\n$/, "");
    return `*** Update File: ${path}\n${moved && `*** Move to: ${nameOf(moved)}\n`}${hunks}`;
  });
  return ["*** Begin Patch", ...sections, "*** End Patch"].join("\n");
}

/** An item is written when its call has ended, so it gives the call and the result. */
function ended(item: RawRecord, call: ToolCall, output: string): Happening[] {
  const [id, code] = [textOf(item.id), typeof item.exit_code === "number" ? item.exit_code : 0];
  const isError = code !== 0 || item.status === "failed" || item.status === "declined";
  const denial: Happening[] = item.status === "declined" ? [{ kind: "denial", id, by: "user" }] : [];
  const text = code === 0 ? output : `Exit code ${code}\n${output}`;
  return [{ kind: "call", id, call }, ...denial, { kind: "result", id, text, isError }];
}

function said(text: string): Happening[] {
  return text.trim() ? [{ kind: "text", text }] : [];
}

export class Rollout implements Follower {
  readonly #owner: { session: string; agentId: string };
  readonly #author: Author;
  /** Older clients write no items: messages are plain events, and calls are only in what the model saw. */
  readonly #legacy: boolean;
  /** A subagent's file starts with a copy of its parent's history. */
  readonly #firstOwn: number;
  /** `prompted` is set from a turn's first prompt to its end. `open` holds the ids of calls that await a result. */
  readonly #state: { cwd: string; turn: string; trigger: string; prompted: string; open: string };

  constructor(header: RawRecord | null, from?: Cursor) {
    const meta = fieldsOf(header?.payload);
    this.#owner = ownerOf(header ?? {});
    this.#author = this.#owner.agentId ? "agent" : meta.source === "exec" || meta.source === "mcp" ? "print" : "human";
    this.#legacy = header !== null && isHeader(header) && (meta.history_mode ?? "legacy") === "legacy";
    this.#firstOwn = typeof meta.subagent_history_start_ordinal === "number" ? meta.subagent_history_start_ordinal : 0;
    this.#state = { cwd: textOf(meta.cwd), turn: "", trigger: "", prompted: "", open: "", ...from?.state };
  }

  get memory(): Omit<Cursor, "offset"> {
    return { queued: [], state: { ...this.#state } };
  }

  take(record: RawRecord): Entry[] | null {
    if (typeof record.type !== "string" || record.payload === undefined) return null;
    if (typeof record.ordinal === "number" && record.ordinal < this.#firstOwn) return [];
    const [payload, state] = [fieldsOf(record.payload), this.#state];
    if (record.type === "turn_context") state.cwd = textOf(payload.cwd) || state.cwd;
    if (payload.type === "task_started") {
      state.turn = textOf(payload.turn_id);
      state.trigger = textOf(fieldsOf(payload.turn_attribution).turn_trigger);
    }
    const happenings = this.#fromRecord(record.type, payload);
    const uuid = textOf(fieldsOf(payload.item).id) || textOf(payload.id) || textOf(payload.call_id);
    const stamp = { uuid, time: textOf(record.timestamp), cwd: state.cwd, promptId: state.turn };
    return happenings.map((happening) => ({ ...stamp, ...this.#owner, ...happening }));
  }

  #fromRecord(type: string, payload: RawRecord): Happening[] {
    if (type === "event_msg") return this.#fromEvent(payload);
    if (type === "response_item") return this.#fromResponse(payload);
    const text = textOf(payload.message);
    return type === "compacted" ? [{ kind: "compaction" }, { kind: "machine", source: "notice", text }] : [];
  }

  #fromEvent(event: RawRecord): Happening[] {
    switch (event.type) {
      case "item_completed":
        return this.#fromItem(fieldsOf(event.item));
      case "user_message":
        return this.#legacy ? this.#prompt(event.message) : [];
      case "agent_message":
        return this.#legacy ? said(textOf(event.message)) : [];
      case "task_started":
      case "task_complete":
      case "turn_aborted": {
        this.#state.prompted = this.#state.open = "";
        if (event.type === "turn_aborted") return event.reason === "interrupted" ? [{ kind: "interrupt" }] : [];
        const text = textOf(event.error) || textOf(fieldsOf(event.error).message);
        return text ? [{ kind: "api-error", error: "unknown", text }] : [];
      }
      default:
        return [];
    }
  }

  #prompt(content: unknown): Happening[] {
    let text = textIn(content).trim();
    if (isClientText(text)) return [{ kind: "machine", source: text.startsWith("<hook_") ? "hook" : "notice", text }];
    const request = EDITOR.opening.test(text) ? text.lastIndexOf(EDITOR.end) : -1;
    if (request !== -1) text = text.slice(request + EDITOR.end.length).trim();
    const channel = this.#state.prompted ? "mid-turn" : "typed";
    // The oldest clients do not record where a turn starts.
    this.#state.prompted = this.#state.turn;
    // A script can go on with a session that a person started.
    const author = this.#author === "human" && this.#state.trigger === "exec" ? "print" : this.#author;
    const skills = blocksOf(content).filter(({ type }) => type === "skill");
    return [
      { kind: "prompt", author, channel, text },
      ...skills.map(({ name }): Happening => ({ kind: "skill", name: textOf(name), by: "user" })),
    ];
  }

  #fromItem(item: RawRecord): Happening[] {
    if (this.#legacy) return [];
    switch (item.type) {
      case "UserMessage":
        return this.#prompt(item.content);
      case "AgentMessage":
        return said(textIn(item.content));
      case "HookPrompt":
        return [{ kind: "machine", source: "hook", text: textIn(item.fragments) }];
      case "CommandExecution": {
        const words = Array.isArray(item.command) ? item.command.map(textOf) : [];
        const [command, output] = [lineOf(toolCall("Bash", { command: words })), textOf(item.aggregated_output)];
        if (item.source === "user_shell") {
          return [{ kind: "machine", source: "command", text: `${command}\n${output}` }];
        }
        const workdir = attempt(() => fromFileUrl(textOf(item.cwd))) ?? textOf(item.cwd);
        return ended(item, toolCall("Bash", { command, workdir }), output);
      }
      case "FileChange": {
        const call = toolCall("apply_patch", { command: patchOf(item.changes) });
        return ended(item, call, textOf(item.stdout) + textOf(item.stderr));
      }
      case "McpToolCall": {
        const call = toolCall(`mcp__${textOf(item.server)}__${textOf(item.tool)}`, fieldsOf(item.arguments));
        return ended(item, call, textIn(fieldsOf(item.result).content) || textOf(fieldsOf(item.error).message));
      }
      case "WebSearch":
        return ended(item, toolCall("web_search", { query: textOf(item.query) }), "");
      default:
        return [];
    }
  }

  #fromResponse(item: RawRecord): Happening[] {
    const [id, state] = [textOf(item.call_id), this.#state];
    if (item.type === "function_call" || item.type === "custom_tool_call") {
      const input = item.type === "function_call" ? parseRecord(textOf(item.arguments)) : { input: textOf(item.input) };
      const call = toolCall(textOf(item.name), fieldsOf(input));
      if (!this.#legacy && !["subagent", "plan", "message", "read"].includes(call.kind)) return [];
      state.open = `${state.open} ${id} `.slice(-4096);
      return [{ kind: "call", id, call }];
    }
    if (item.type !== "function_call_output" && item.type !== "custom_tool_call_output") return [];
    const refusal = blocksOf(item.output).map(({ text }) => textOf(text)).find((text) => REFUSED.test(text));
    const isOpen = state.open.includes(` ${id} `);
    state.open = state.open.replace(` ${id} `, "");
    if (refusal === undefined && !isOpen) return [];
    const text = refusal ?? textIn(item.output);
    const [, plain, inJson] = EXIT_CODE.exec(text) ?? [];
    const isError = refusal !== undefined || Number(plain ?? inJson ?? 0) !== 0;
    const result: Happening = { kind: "result", id, text, isError };
    if (refusal === undefined) return [result];
    const at = refusal.indexOf(". Command: ");
    const command = refusal.slice(at + ". Command: ".length);
    const call = toolCall(command.startsWith("*** Begin Patch") ? "apply_patch" : "Bash", { command });
    const made: Happening[] = isOpen || at === -1 ? [] : [{ kind: "call", id, call }];
    return [...made, { kind: "denial", id, by: "hook" }, result];
  }
}

export function entriesBackwards(lines: Iterable<Uint8Array>, path: string): Generator<Entry> {
  const header = firstRecord(path);
  const startsTurn = (_: RawRecord, next: RawRecord): boolean => fieldsOf(next.payload).type === "task_started";
  return inStretches(lines, parseLine, startsTurn, () => new Rollout(header));
}

export function isSubagentFile(path: string): boolean {
  return ownerOf(firstRecord(path) ?? {}).agentId !== "";
}
