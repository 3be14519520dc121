// The payloads that Claude Code's hooks would have had in a past session.
import { isAbsolute, join } from "@std/path";
import type { HookEvent } from "../../event.ts";
import { type RecordedEvent, replay } from "../../shared/transcript/replay.ts";
import type { Entry } from "../../transcript/entry.ts";
import type { PastEvent } from "../../transcript/format.ts";
import { EVENTS, toEvent } from "../hooks.ts";

/** Hooks get a path as an absolute one, however the model wrote it. */
function hookInput(input: Record<string, unknown>, cwd: string): Record<string, unknown> {
  const path = input.file_path;
  return typeof path === "string" && isAbsolute(cwd) && !isAbsolute(path) && !path.startsWith("~")
    ? { ...input, file_path: join(cwd, path) }
    : input;
}

function eventOf({ name, entry, payload, tool }: RecordedEvent): HookEvent {
  return toEvent({
    ...payload,
    ...tool && { tool_name: tool.call.name, tool_input: hookInput(tool.call.input, entry.cwd), tool_use_id: tool.id },
    ...entry.kind === "result" && tool && (entry.isError ? { error: entry.text } : { tool_response: entry.response }),
    ...entry.kind === "api-error" && name === "apiError" && { error: entry.error },
  });
}

export function pastEventsOf(entries: Iterable<Entry>, path: string): Generator<PastEvent> {
  return replay(entries, path, {
    names: EVENTS,
    eventOf,
    refusesStop: ({ text }) => /^(?:Subagent)?Stop hook/.test(text),
    neverRan: ({ isError, text }) => isError && text.startsWith("<tool_use_error>"),
  });
}
