// What the hook payloads of all hosts share. They are checked by hand, since loading a schema library would be a tenth
// of a hook's whole time.
import { Refusal } from "../../base/errors.ts";
import { type Answer, type Cause, type EventName, type HookEvent, type HookProtocol, isRecord } from "../event.ts";
import type { ToolCall, ToolKind } from "../tool_call.ts";
import type { ToolsByKind } from "./tools.ts";

/** A host's own name for each of our events that it sends. */
export type EventNames = Partial<Record<EventName, string>>;

const CAUSES: readonly Cause[] = ["startup", "resume", "clear", "compact"];

/** What a host sent to a hook. A text that it lacks is "", and a value of another type is refused. */
export class Payload {
  readonly fields: Record<string, unknown>;
  /** The host's own name for the event. */
  readonly hostName: string;

  constructor(sent: unknown) {
    if (!isRecord(sent)) throw new Refusal("the payload is not a JSON object");
    this.fields = sent;
    this.hostName = this.text("hook_event_name");
  }

  text(key: string): string {
    const value = this.fields[key] ?? "";
    if (typeof value !== "string") throw new Refusal(`the payload's ${key} is not a string`);
    return value;
  }

  object(key: string): Record<string, unknown> {
    const value = this.fields[key] ?? {};
    if (!isRecord(value)) throw new Refusal(`the payload's ${key} is not an object`);
    return value;
  }

  /** The event, by the keys that mean the same to each host that sends them. A host then adds what is its own. */
  event(name: HookEvent["name"], call: ToolCall, host: Partial<HookEvent["host"]>): HookEvent {
    const [prompt, agentId] = [this.text("prompt"), this.text("agent_id")];
    const { description: _, ...undescribed } = call.input;
    const { timeout: __, ...action } = undescribed;
    return {
      name,
      hostName: this.hostName,
      host: { pid: "", projectDir: "", headless: false, unattended: false, canAsk: false, ...host },
      sessionId: this.text("session_id"),
      cwd: this.text("cwd") || Deno.cwd(),
      transcriptPath: this.text("transcript_path"),
      promptId: this.text("prompt_id"),
      agentId,
      agentType: this.text("agent_type"),
      call,
      callId: this.text("tool_use_id"),
      identity: { attempt: call.kind === "shell" ? undescribed : call.input, action },
      result: name === "afterTool" ? "succeeded" : name === "toolFailed" ? "failed" : null,
      prompt,
      typedPrompt: name === "prompt" && !agentId ? prompt : null,
      lastMessage: this.text("last_assistant_message"),
      isRetry: this.fields.stop_hook_active === true,
      cause: causeOf(this.text("source") || this.text("reason")),
      apiError: { category: "", details: "" },
      hostText: () => JSON.stringify(this.fields),
    };
  }
}

function causeOf(word: string): Cause | null {
  return CAUSES.find((one) => one === word) ?? null;
}

/** An answer as Claude Code and Codex take it. It never says "allow", which would skip the user's own prompt. */
export function encode(event: HookEvent | null, { refusal, question, context, notice }: Answer): object | null {
  const beforeTool = event?.name === "beforeTool";
  const specific = {
    ...beforeTool && (refusal || question) &&
      { permissionDecision: refusal ? "deny" : "ask", permissionDecisionReason: refusal || question },
    ...context && { additionalContext: context },
  };
  const answer = {
    ...refusal && !beforeTool && { decision: "block", reason: refusal },
    ...Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: event?.hostName, ...specific } },
    ...notice && { systemMessage: notice },
  };
  return Object.keys(answer).length > 0 ? answer : null;
}

/** The first of our events that the host calls by this name. Refuses a name that it has for none. */
export function eventCalled(events: EventNames, hostName: string, title: string): EventName {
  const name = (Object.keys(events) as EventName[]).find((name) => events[name] === hostName);
  if (name) return name;
  throw new Refusal(
    `"${hostName.slice(0, 60)}" is no event of ${title} that a gate handles, so check the hook's --host`,
  );
}

/** A call that is about to run, and holds nothing of what its kind needs, has a shape that we do not know. */
export function requireReadable(call: ToolCall): void {
  if (call.name === "") throw new Refusal("the payload names no tool");
  if (call.fault) return;
  if (call.kind === "shell" && call.line === "") throw new Refusal(`the ${call.name} call holds no command`);
  if (call.kind === "edit" && !call.changes.some(({ path }) => path)) {
    throw new Refusal(`the ${call.name} call names no file`);
  }
}

/** What a host's matchers can name. */
interface Matchers {
  tools: ToolsByKind;
  /** What the name of an MCP server's tool starts with. */
  mcpPrefix: string;
  causes: boolean;
}

/** A host's `hooksFor`. One of its events may serve two of ours. */
export function hooksServing(
  events: EventNames,
  { tools, mcpPrefix, causes }: Matchers,
): HookProtocol["hooksFor"] {
  const namesOf = (one: string): readonly string[] => {
    if (one.startsWith("mcp")) return [one.replace(/^mcp:?/, `${mcpPrefix}*`)];
    return tools[one as ToolKind] ?? (causes && causeOf(one) ? [one] : []);
  };
  return (interests) => {
    const wanted = Object.entries(interests).filter(([name]) => events[name as EventName]);
    return Object.fromEntries(
      [...Map.groupBy(wanted, ([name]) => events[name as EventName]!)].map(([event, all]) => [
        event,
        all.some(([, only]) => only.length === 0) ? [] : [...new Set(all.flatMap(([, only]) => only.flatMap(namesOf)))],
      ]),
    );
  };
}
