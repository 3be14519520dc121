// What the hook payloads of all hosts share. They are checked by hand, since loading a schema library would be a tenth
// of a hook's whole time.
import { Refusal } from "../base/errors.ts";
import { type Cause, type EventName, type HookEvent, type HookProtocol, isRecord } from "./event.ts";
import type { ToolCall, ToolKind } from "./tool_call.ts";

const CAUSES: readonly Cause[] = ["startup", "resume", "clear", "compact"];

/** Gives a payload's texts, with "" for one that is missing. */
export function textsOf(payload: unknown): { fields: Record<string, unknown>; text(key: string): string } {
  if (!isRecord(payload)) throw new Refusal("the payload is not a JSON object");
  const text = (key: string): string => {
    const value = payload[key] ?? "";
    if (typeof value !== "string") throw new Refusal(`the payload's ${key} is not a string`);
    return value;
  };
  return { fields: payload, text };
}

export function objectAt(fields: Record<string, unknown>, key: string): Record<string, unknown> {
  const value = fields[key] ?? {};
  if (!isRecord(value)) throw new Refusal(`the payload's ${key} is not an object`);
  return value;
}

export function causeOf(word: string): Cause | null {
  return CAUSES.find((one) => one === word) ?? null;
}

export function identityOf({ kind, input }: ToolCall): HookEvent["identity"] {
  const { description: _, ...undescribed } = input;
  const { timeout: __, ...action } = undescribed;
  return { attempt: kind === "shell" ? undescribed : input, action };
}

/** The first of our events that the host calls by this name. Refuses a name that it has for none. */
export function eventCalled(events: Partial<Record<EventName, string>>, hostName: string, title: string): EventName {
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
  tools: Partial<Record<ToolKind, readonly string[]>>;
  /** What the name of an MCP server's tool starts with. */
  mcpPrefix: string;
  causes: boolean;
}

/** A host's `hooksFor`. One of its events may serve two of ours. */
export function hooksServing(
  events: Partial<Record<EventName, string>>,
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
